"""From a reference and a completion to a verdict."""

from verifybench.core.case import ReferenceLike, alternatives, as_reference
from verifybench.core.verdict import Verdict
from verifybench.rules import kinds
from verifybench.rules.extract.reply import visible_reference
from verifybench.rules.grading import UNREADABLE, Grading
from verifybench.rules.options import Options
from verifybench.rules.question import Question
from verifybench.rules.reference import read_expected


def verify(reference: ReferenceLike, completion: str, question: str = "") -> Verdict:
    """Decide whether the completion's final answer agrees with the reference.

    `reference` is a string, a number, or a list of them meaning "any of these". It may be a whole
    worked solution. `question` is optional; it supplies options, units and order.
    """
    grading = Grading(completion, question)
    verdicts = []
    for text in alternatives(as_reference(reference)):
        verdict = grading.against(text)
        if verdict.correct and verdict.certain:
            return verdict
        verdicts.append(verdict)
    return max(verdicts, key=_preference, default=UNREADABLE)


def read_reference(reference: str, question: str = "") -> str | None:
    """The answer that a reference gives, or None."""
    expected = read_expected(visible_reference(reference), Question(question))
    return expected.text if expected else None


def read_completion(completion: str, question: str = "") -> str | None:
    """The answer that a completion commits to, or None."""
    grading = Grading(completion, question)
    likely = [kinds.CHOICE] if grading.question.options else []
    answers = map(grading.answer, [*likely, kinds.VALUE, kinds.STATE, kinds.TEXT])
    answer = next((answer for answer in answers if answer and answer.fits), None)
    return answer.text if answer and not (answer.hedged or answer.denied) else None


def read_options(question: str) -> Options:
    """The question's options, from capital letter to text. Empty where it has none."""
    return Question(question).options


def _preference(verdict: Verdict) -> tuple[bool, ...]:
    """An acceptance if there is one; else a rejection, certain only if all of them are."""
    return verdict.correct, verdict is not UNREADABLE, not verdict.certain
