"""Compare two answers as mathematics."""

from verifybench.core.answer_types import AnswerSubtype
from verifybench.core.reason import Reason
from verifybench.rules.compare.comparison import Comparison


def compare_maths(expected: str, given: str, question: str) -> Comparison | None:
    if not (reads_as_maths(expected) and reads_as_maths(given)):
        return None
    if expected == given:
        return Comparison(True, True, Reason.IDENTICAL, "written alike")
    return Comparison(False, False, Reason.DIFFERENT, "written differently")


def reads_as_maths(text: str) -> bool:
    return text.isdecimal()


def maths_subtype(text: str) -> AnswerSubtype | None:
    return AnswerSubtype.INTEGER if reads_as_maths(text) else None
