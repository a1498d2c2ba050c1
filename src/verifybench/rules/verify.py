"""From a reference and a completion to a verdict."""

import re

from verifybench.core.case import ReferenceLike, alternatives, as_reference
from verifybench.core.reason import Reason
from verifybench.core.verdict import Verdict


def read_options(question: str) -> dict[str, str]:
    """The question's options, from capital letter to text. Empty where it has none."""
    return dict(re.findall(r"(?m)^\(?([A-Z])[.):]+ *(.+)$", question))


def read_completion(completion: str, question: str = "") -> str | None:
    """The answer that a completion commits to, or None."""
    text = completion.rpartition("</think>")[2][-4000:]
    if "<think>" in text:
        return None
    if "\\boxed{" in text:
        return text.rpartition("\\boxed{")[2].rpartition("}")[0] or None
    return re.split(r"(?i)answer is:?|answer:|####", text)[-1].strip(" .\n*$") or None


def read_reference(reference: str, question: str = "") -> str | None:
    """The answer that a reference gives, or None."""
    return read_completion(reference, question)


def verify(reference: ReferenceLike, completion: str, question: str = "") -> Verdict:
    """Decide whether the completion's final answer agrees with the reference."""
    expected = [read_reference(text, question) for text in alternatives(as_reference(reference))]
    given = read_completion(completion, question)
    if given is None:
        return Verdict(False, reason=Reason.NO_ANSWER)
    reason = Reason.IDENTICAL if given in expected else Reason.DIFFERENT
    return Verdict(given in expected, True, reason, given, next(iter(expected), None))
