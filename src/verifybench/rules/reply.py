"""One completion, read once for all of a reference's answers."""

from collections.abc import Iterable
from typing import Any

from msgspec.structs import replace

from verifybench.rules.extract.decoration import candidates, cores, is_about_the_answer
from verifybench.rules.extract.find import extract
from verifybench.rules.extract.found import (
    STRUCTURED,
    WORDED,
    Found,
    Mark,
    Marked,
    NoAnswer,
    Span,
    Unmarked,
)
from verifybench.rules.extract.reply import after_thinking, own_words, tool_calls
from verifybench.rules.guess.said import Said
from verifybench.rules.kinds.data import CALLS
from verifybench.rules.kinds.kind import Kind
from verifybench.rules.kinds.maths import unit_after
from verifybench.rules.question.asked import Asked

_STILL_THINKING = NoAnswer("its thinking never ends")
_MOST_COPIES = 3
_WAYS_TO_READ = (WORDED, STRUCTURED, CALLS.marks)
_STAND_INS = ("7301942", "5810376")
"""Two, since a reply may itself commit to either."""
_OPENINGS = ("boxed{", ">", "]")
_ENDS = ("}", "<", "[")
_AT_WORK = "the reply is still at work with a tool"


class Reply:
    def __init__(self, completion: str, asked: Asked) -> None:
        self.asked = asked
        self._completion = completion
        self._visible = after_thinking(completion)
        self.text, self._is_working = own_words(self._visible or "", asked.text)
        self._found: dict[frozenset[Mark], Found] = {}
        self._values: dict[tuple[object, Span], Any] = {}
        self._cores: dict[Marked | Span, list[Span]] = {}
        self._said: dict[str, Said] = {}

    def found(self, marks: frozenset[Mark]) -> Found:
        if marks not in self._found:
            self._found[marks] = self._find(marks)
        return self._found[marks]

    def _find(self, marks: frozenset[Mark]) -> Found:
        if self._visible is None:
            return _STILL_THINKING
        if Mark.CALL in marks and (calls := tool_calls(self._visible)):
            return Marked(Span(calls), Mark.CALL)
        found = extract(self.text, marks, self.asked.policy.require)
        if not self._is_working or isinstance(found, NoAnswer):
            return found
        is_marked = isinstance(found, Marked) and found.is_set_apart
        return replace(found, doubt=_AT_WORK) if is_marked else NoAnswer(_AT_WORK)

    def copy_of(self, answers: Iterable[str]) -> str | None:
        """The answer that is all of the reply, or of its box or tag, whatever marks it holds.

        With a number in its place, the reply must commit to that number.
        """
        for answer in answers:
            if (
                answer == self._visible
                and not self.asked.policy.require
                and answer != self.asked.text
            ):
                return answer
            at = len(self._completion)
            for _ in range(0 if answer.isalnum() or not answer.strip() else _MOST_COPIES):
                if (at := self._completion.rfind(answer, 0, at + len(answer) - 1)) < 0:
                    break
                if self._stands_in_a_mark(at, at + len(answer)):
                    is_rivalled = any(self._gives_other_than(answer, one) for one in _WAYS_TO_READ)
                    return None if is_rivalled else answer
        return None

    def _gives_other_than(self, answer: str, marks: frozenset[Mark]) -> bool:
        """Whether the reply, read as it stands, commits to something outside the copy."""
        found = self.found(marks)
        if not isinstance(found, Marked) or found.doubt:
            return False
        own = self.text if answer in self.text else ""
        outside = f"{self._completion}\n{own}".replace(answer, "")
        # A copy that holds braces or tags is read in pieces, with bits of its own box.
        boxed = rf"\boxed{{{answer}}}"
        spans = [found.span, *self.cores(found)] if found.is_set_apart else self.cores(found)
        return any(one.text in outside and one.text.strip("$. ") not in boxed for one in spans)

    def _stands_in_a_mark(self, start: int, end: int) -> bool:
        before, after = self._completion[:start], self._completion[end:]
        if not (before.rstrip().endswith(_OPENINGS) and after.lstrip().startswith(_ENDS)):
            return False
        return all(Reply(before + one + after, self.asked)._commits_to(one) for one in _STAND_INS)

    def _commits_to(self, number: str) -> bool:
        found = self.found(WORDED)
        if not isinstance(found, Marked) or found.doubt or not found.is_set_apart:
            return False
        return found.span.text == number and not unit_after(found.span)

    def value(self, kind: Kind[Any], span: Span) -> Any:
        # Kinds that read alike share the value.
        key = (kind.read, span)
        if key not in self._values:
            self._values[key] = kind.read(span, self.asked)
        return self._values[key]

    def cores(self, found: Marked) -> list[Span]:
        if found not in self._cores:
            text, is_closing = found.span.text, found.mark is Mark.STATEMENT
            is_apt = found.mark is not Mark.LAST_SENTENCE or is_about_the_answer(text, self.asked)
            pieces = list(cores(text, self.asked, is_closing)) if is_apt else []
            if is_closing and found.span.after:  # The conclusion may go against an opening.
                pieces = [replace(one, after=found.span.after) for one in pieces]
            self._cores[found] = pieces
        return self._cores[found]

    def candidates(self, span: Span) -> list[Span]:
        if span not in self._cores:
            self._cores[span] = candidates(span)
        return self._cores[span]

    def said(self, found: Marked | Unmarked) -> Said:
        """Where a guess is sought: in the mark if there is one, and never around it."""
        prose = found.span.text if found.is_set_apart or isinstance(found, Unmarked) else self.text
        if prose not in self._said:
            self._said[prose] = Said(prose, self.asked, found.is_set_apart)
        return self._said[prose]
