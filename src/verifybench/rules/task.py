"""A reference and its question, read once for any number of completions."""

from collections.abc import Callable
from typing import Any, Unpack

from msgspec.structs import replace

from verifybench.core.case import Reference, ReferenceLike, as_reference
from verifybench.core.errors import DataError
from verifybench.core.policy import Policy, PolicySettings, checked_policy
from verifybench.core.reason import Reason
from verifybench.core.verdict import Verdict
from verifybench.rules.decide import Decision, decide
from verifybench.rules.expected import Expected, UnusableError
from verifybench.rules.extract.found import Found, Marked, Unmarked
from verifybench.rules.kinds.kind import KindName
from verifybench.rules.limits import Budget
from verifybench.rules.outcomes import IDENTICAL, Equal, doubted
from verifybench.rules.question import cues
from verifybench.rules.question.asked import Asked
from verifybench.rules.reference import Answers
from verifybench.rules.reply import Reply
from verifybench.rules.text.markup import trimmed

_MOST_REMEMBERED = 256
_LONGEST_REMEMBERED = 2_000


class Task:
    """Made by `prepare`. It never changes, so threads may share one, and it can be pickled."""

    def __init__(self, reference: Reference, question: str, policy: Policy) -> None:
        self._reference, self._question = reference, question
        self._asked = Asked(question, policy)
        self._decided: dict[Found, Verdict] = {}
        self._answers: Answers | None = None
        self._problem: str | None = None
        try:
            self._answers = Answers(reference, self._asked)
        except UnusableError as error:
            self._problem = str(error)

    def __reduce__(self) -> tuple[Callable[..., "Task"], tuple[Any, ...]]:
        return Task, (self._reference, self._question, self._asked.policy)

    def __repr__(self) -> str:
        return f"Task(answers={self.answers!r:.200}, kind={self.kind!r}, problem={self.problem!r})"

    @property
    def reference(self) -> Reference:
        return self._reference

    @property
    def question(self) -> str:
        return self._question

    @property
    def problem(self) -> str | None:
        """Why the reference can't be used, or None."""
        return self._problem

    @property
    def answers(self) -> tuple[str, ...]:
        """The answer read from the reference; several where any of them will do."""
        return tuple(one.shown for one in self._answers.every()) if self._answers else ()

    @property
    def kind(self) -> KindName | None:
        """What the first of them is. Only a judge can decide "prose"."""
        return self._answers.first.kind if self._answers else None

    @property
    def options(self) -> dict[str, str]:
        """The question's options, from capital letter to text."""
        return dict(self._asked.options)

    @property
    def has_many_answers(self) -> bool:
        """Whether the question lets other answers than the reference be right."""
        return cues.has_many_answers(self._asked, self.kind)

    def verify(self, completion: str) -> Verdict:
        """Decide whether the completion's final answer agrees with the reference."""
        if not isinstance(completion, str):
            raise DataError(f"A completion is a string, not {completion!r:.80}.")
        if (answers := self._answers) is None:
            return Verdict(False, False, Reason.UNREADABLE_REFERENCE, detail=self._problem or "")
        reply = Reply(completion, self._asked)
        if len(answers.texts) > 1:
            return self._against_any(answers, reply)
        found = reply.found(answers.first.marks)
        if (verdict := self._decided.get(found)) is None:
            verdict = _verdict(decide(answers.first, reply, Budget()), answers.first)
            if (
                _is_worth_remembering(found, answers.first)
                and len(self._decided) < _MOST_REMEMBERED
            ):
                self._decided[found] = verdict
        if not verdict.paid and (copy := reply.copy_of((answers.first.text, *answers.texts))):
            return Verdict(True, True, IDENTICAL.reason, copy, copy, IDENTICAL.detail)
        return verdict

    def _against_any(self, answers: Answers, reply: Reply) -> Verdict:
        budget = Budget()
        decisions = []
        for expected in answers.worth_trying(reply.text):
            decisions.append((decision := decide(expected, reply, budget), expected))
            # A guess is as good as another, and only a mark or a conclusion can earn more.
            is_best = decision.outcome.certain or isinstance(reply.found(expected.marks), Unmarked)
            if decision.outcome.agrees and is_best:
                break
        decision, expected = max(
            decisions or [(decide(answers.first, reply, budget), answers.first)], key=_preference
        )
        outcome = decision.outcome
        if not isinstance(outcome, Equal) and (copy := reply.copy_of(answers.texts)):
            decision = Decision(outcome := IDENTICAL, copy)
        if outcome.certain and not self._asked.policy.lists and self._asked.says(cues.EVERY_ONE):
            outcome = doubted(outcome, "the question asks for all, and the list may be the answer")
        elif (
            outcome.reason is Reason.DIFFERENT
            and outcome.certain
            and len(decisions) < len(answers.texts)
        ):
            outcome = doubted(outcome, "the reference has other names")
        return _verdict(replace(decision, outcome=outcome), expected)


def _is_worth_remembering(found: Found, expected: Expected) -> bool:
    """Nothing outside a mark counts, so the same mark has the same verdict."""
    return (
        isinstance(found, Marked)
        and found.is_set_apart
        and len(found.span.text) < _LONGEST_REMEMBERED
        and not any(reading.kind.is_spread for reading in expected.readings)
    )


def _verdict(decision: Decision, expected: Expected) -> Verdict:
    outcome, extracted, reading = decision.outcome, decision.extracted, decision.reading
    if extracted and reading and not reading.kind.is_structured:
        extracted = trimmed(extracted) or extracted
    shown = reading.text if reading and reading.doubt else expected.shown
    return Verdict(
        outcome.agrees, outcome.certain, outcome.reason, extracted, shown, outcome.detail
    )


def _preference(decided: tuple[Decision, Expected]) -> tuple[bool, bool]:
    """An acceptance if there is one; else a rejection, certain only if all of them are."""
    outcome = decided[0].outcome
    return outcome.agrees, outcome.certain == outcome.agrees


def prepare(
    reference: ReferenceLike, question: str | None = "", **policy: Unpack[PolicySettings]
) -> Task:
    """Read a reference and its question once, to verify any number of completions.

    The arguments are those of `verify`.
    """
    if question is not None and not isinstance(question, str):
        raise DataError(f"A question is a string, not {question!r:.80}.")
    return Task(as_reference(reference), question or "", checked_policy(policy))


def verify(
    reference: ReferenceLike,
    completion: str,
    question: str | None = "",
    **policy: Unpack[PolicySettings],
) -> Verdict:
    """Decide whether the completion's final answer agrees with the reference.

    `reference` is a string, a number, a JSON object, or a list of strings meaning "any of these".
    It may be a whole worked solution. `question` supplies options, units and order.
    docs/rules.md describes the settings `read_as`, `tolerance`, `require` and `lists`.
    """
    return prepare(reference, question, **policy).verify(completion)
