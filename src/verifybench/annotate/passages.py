"""A row's texts as people see them: the end in view, and what comes before it folded."""

import re
from dataclasses import dataclass
from enum import StrEnum

from verifybench.core.case import alternatives
from verifybench.core.row import Row

SHOWN_LENGTH = 20_000
"""The most characters that are rendered at a time."""
_SHORT_THINKING = 400
_THINKING_END = re.compile(r"</think(?:ing)?>\s*")


class Field(StrEnum):
    """All that people are ever shown of a row."""

    QUESTION = "question"
    REFERENCE = "reference"
    COMPLETION = "completion"

    def text_of(self, row: Row) -> str:
        if self is not Field.REFERENCE:
            return str(getattr(row, self))
        first, *others = answers = alternatives(row.reference)
        return "\n• ".join(["Any one of these:", *answers]) if others else first


@dataclass(frozen=True)
class Passage:
    shown: str
    folded: int
    """How many characters come before it."""
    fold_is_thinking: bool = False


def last_passage(text: str) -> Passage:
    """As much of the end as renders quickly, cut between paragraphs where there are any."""
    start = len(text) - SHOWN_LENGTH
    if start <= 0:
        return Passage(text, 0)
    for gap in ("\n\n", "\n", " "):
        if (found := text.find(gap, start, start + SHOWN_LENGTH // 2)) >= 0:
            start = found + len(gap)
            break
    return Passage(text[start:], start)


def completion_passage(completion: str) -> Passage:
    """What follows long thinking. Where nothing does, the end of the thinking stays in view."""
    passage = last_passage(completion)
    reply_start = _reply_start(completion)
    if max(_SHORT_THINKING, passage.folded) <= reply_start < len(completion):
        return Passage(completion[reply_start:], reply_start, fold_is_thinking=True)
    return passage


def completion_warning(completion: str) -> str:
    """What is easy to overlook when only the end of a completion is in view."""
    reply = completion[_reply_start(completion) :]
    if "<think>" in reply or "<thinking>" in reply:
        return "The thinking never ends."
    return "Nothing follows the thinking." if completion and not reply else ""


def _reply_start(completion: str) -> int:
    return max((match.end() for match in _THINKING_END.finditer(completion)), default=0)
