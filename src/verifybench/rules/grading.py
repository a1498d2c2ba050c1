"""Grade one completion against one reference."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from verifybench.core.reason import Reason
from verifybench.core.verdict import Verdict
from verifybench.rules import kinds
from verifybench.rules.compare.comparison import Comparison
from verifybench.rules.compare.mentions import lacks_given_word
from verifybench.rules.compare.outcomes import HEDGED, IDENTICAL, differ
from verifybench.rules.compare.parts import compare_parts
from verifybench.rules.compare.sentences import says_opposite
from verifybench.rules.compare.values import compare_labelled
from verifybench.rules.extract.find import LONGEST_ANSWER, find_answer, statements
from verifybench.rules.extract.parts import boxed_parts, section_answers
from verifybench.rules.extract.reply import visible_reference, visible_reply
from verifybench.rules.extract.roles import ends_by_giving_up, is_cut_off
from verifybench.rules.extract.statement import Answer, Statement
from verifybench.rules.kinds import Kind
from verifybench.rules.markup import plain
from verifybench.rules.options import with_lettered_options
from verifybench.rules.question import Question
from verifybench.rules.reference import Expected, read_expected

UNREADABLE = Verdict(False, False, Reason.UNREADABLE_REFERENCE, detail="the reference is empty")
_TOO_LONG = Comparison(False, False, Reason.OVER_LIMIT, "an answer is too long to read")
_LIST = re.compile(r"[,;\n]|\(\w{1,3}\)[ :}]")
_AFTER_RANGE = re.compile(r"(?<=[)\]])(?:[,;]| and) ")
_LETTER = re.compile(r"[A-Z]|\([a-z]\)|\A[a-z]\W*\Z")
_LABEL = re.compile(r"\$?(?:\\\w+\{ ?)?\(?[A-J][).:]")
_LABELLED_PART = re.compile(r"\(?a\)")
_OPTION_NUMBERS = dict(zip("123456789", "ABCDEFGHI", strict=True))
_SHORT_REFERENCE = 60
_SHORT_REPLY = 200
"""In a longer reply, an answer that was not found may still be there."""


class Grading:
    """One completion, read once for each kind of answer that its references call for."""

    __slots__ = ("_answers", "_comparisons", "question", "reply")

    def __init__(self, completion: str, question: str) -> None:
        self.question = Question(question)
        self.reply = visible_reply(completion, self.question.text)
        self._answers: dict[Kind, Answer | None] = {}
        self._comparisons: dict[tuple[object, str, str], Comparison] = {}

    def answer(self, kind: Kind) -> Answer | None:
        if kind not in self._answers:
            self._answers[kind] = find_answer(self.reply, self.question, kind.read)
        return self._answers[kind]

    def _comparison(self, kind: Kind, expected: str, given: str) -> Comparison:
        key = kind.compare, expected, given
        if key not in self._comparisons:
            self._comparisons[key] = kind.compare(expected, given, self.question)
        return self._comparisons[key]

    def against(self, reference: str) -> Verdict:
        reference = visible_reference(reference)
        expected = read_expected(reference, self.question)
        if expected is None:
            return UNREADABLE
        if self.reply == reference:
            return _verdict(IDENTICAL, expected, Answer(expected.text))
        given = self.answer(expected.kind)
        is_plain = given is not None and not (given.hedged or given.either or given.denied)
        may_have_parts = is_plain and expected.kind is not kinds.CHOICE
        wanted = self._parts_of(reference) if may_have_parts else []
        if given and len(wanted) > 1 and len(given.text) <= LONGEST_ANSWER:
            return self._by_parts(wanted, given, UNREADABLE)
        verdict = self._no_answer(expected) if given is None else self._compared(expected, given)
        labelled = is_plain and compare_labelled(reference, self.reply, self.question)
        if given and labelled and labelled.equal != verdict.correct:
            return _verdict(labelled, expected, given)
        if verdict.correct:
            if given and _loses_direction(reference, expected, given):
                return _verdict(differ("the opposite direction", certain=False), expected, given)
        elif (other := self._by_other_half(expected, given)) is not None:
            return other
        elif not verdict.certain and self._is_plainly_not(expected):
            verdict = replace(verdict, certain=True)
        if expected.kind is kinds.CHOICE or (given and (given.hedged or given.either)):
            return verdict
        is_listed = given and not verdict.correct and _LIST.search(given.text)
        if given and is_listed and "boxed" in reference and self.question.has_parts:
            verdict = self._by_parts(
                boxed_parts(reference, self.question) or [expected.text], given, verdict
            )
        return (
            self._by_option(expected, verdict) if _may_name_option(verdict, expected) else verdict
        )

    def _no_answer(self, expected: Expected) -> Verdict:
        certain = is_cut_off(self.reply) or (
            len(self.reply) < _SHORT_REPLY and not _says_something(self.reply, self.question)
        )
        detail = f"no {expected.kind.name} is put forward as the answer"
        return Verdict(False, certain, Reason.NO_ANSWER, None, expected.text, detail)

    def _compared(self, expected: Expected, given: Answer) -> Verdict:
        kind = expected.kind
        if given.hedged or (given.either and not self._may_say_or(expected, given)):
            comparison = HEDGED
        elif given.denied and not self._may_say_not(expected):
            comparison = differ("only says what the answer is not")
        elif given.text == expected.text:
            comparison = IDENTICAL
        elif max(len(given.text), len(expected.text)) > LONGEST_ANSWER:
            comparison = _TOO_LONG
        elif given.fits or kind.is_mathematical:
            comparison = self._comparison(kind, expected.text, given.text)
        else:
            comparison = differ(f"the answer is no {kind.name}", certain=False)
        return _verdict(comparison, expected, given)

    def _by_other_half(self, expected: Expected, given: Answer | None) -> Verdict | None:
        """The reply may give the value of "(C) 7" alone, or the words of a numbered option."""
        if expected.also and not (given and given.fits):
            value = self.answer(kinds.VALUE)
            return self._compared(Expected(kinds.VALUE, expected.also), value) if value else None
        letter = _OPTION_NUMBERS.get(expected.text.removeprefix("Option "))
        if letter is None or (given and given.text.isdecimal()):
            return None
        lettered = with_lettered_options(self.question.text)
        return Grading(self.reply, lettered).against(letter) if lettered else None

    def _is_plainly_not(self, expected: Expected) -> bool:
        """Whether a rejection stands, whichever sentence is taken for the answer."""
        if not expected.certain or expected.kind is kinds.STATE:
            return False
        is_worded = expected.kind in (kinds.TEXT, kinds.CLAIM)
        if is_worded and lacks_given_word(
            expected.text, self.reply, self.question, expected.kind is kinds.CLAIM
        ):
            return True
        is_short = expected.kind is not kinds.CLAIM and " " not in expected.text
        return (
            is_short and "boxed" not in self.reply and ends_by_giving_up(self.reply, self.question)
        )

    def _may_say_or(self, expected: Expected, given: Answer) -> bool:
        # Between values, "or" may list solutions, or one value in two forms: the maths decides.
        is_list = expected.kind.is_mathematical and " or " in given.text
        return is_list or " or " in self._wording(expected)

    def _may_say_not(self, expected: Expected) -> bool:
        return expected.kind is kinds.STATE or self._wording(expected).startswith("not ")

    def _wording(self, expected: Expected) -> str:
        is_option = expected.kind is kinds.CHOICE
        text = self.question.options.get(expected.text, "") if is_option else expected.text
        return plain(text[:LONGEST_ANSWER]).lower()

    def _by_option(self, expected: Expected, otherwise: Verdict) -> Verdict:
        """Where the reference gives an option's text or value, the reply may give its letter."""
        if not self.question.options or len(expected.text) > LONGEST_ANSWER:
            return otherwise
        if _LABELLED_PART.match(expected.text):
            return otherwise
        option = kinds.CHOICE.read(Statement(expected.text), self.question)
        given = self.answer(kinds.CHOICE) if option and option.certain else None
        if not (option and given and given.fits):
            return otherwise
        return self._compared(Expected(kinds.CHOICE, option.text, expected.certain), given)

    def _parts_of(self, reference: str) -> list[str]:
        has_parts = reference.count("boxed") > 1 and self.question.has_parts
        return boxed_parts(reference, self.question) if has_parts else []

    def _by_parts(self, wanted: list[str], last: Answer, otherwise: Verdict) -> Verdict:
        whole = Expected(kinds.VALUES, "; ".join(wanted))
        verdict = otherwise
        for parts in self._readings_of_parts(last, wanted):
            comparison = compare_parts(wanted, parts, partial(self._comparison, kinds.VALUE))
            verdict = _verdict(comparison, whole, Answer("; ".join(parts)))
            if verdict.correct:
                break
        return verdict

    def _readings_of_parts(self, last: Answer, wanted: list[str]) -> Iterator[list[str]]:
        """The last answer as all of the parts, then the reply's boxes, then its sections."""
        boxed = boxed_parts(self.reply, self.question)
        is_boxes = len(boxed) == len(wanted) and all(part in last.text for part in boxed)
        if len(wanted) > 1 and not is_boxes:
            # Listed together, two ranges would be read as their union.
            are_ranges = sum(map(_is_range, wanted)) > 1
            pieces = _AFTER_RANGE.split(last.text) if are_ranges else [last.text]
            if len(pieces) > 1 or not are_ranges:
                yield pieces
        if len(boxed) > 1:
            yield boxed
        has_unboxed = not boxed or self._comparison(kinds.VALUE, wanted[-1], boxed[-1]).equal
        if has_unboxed and len(sections := section_answers(self.reply, self.question)) > 1:
            yield sections


def _is_range(part: str) -> bool:
    return "infty" in part or "\\cup" in part or ("[" in part) != ("]" in part)


def _says_something(reply: str, question: Question) -> bool:
    """Whether a sentence may hold an answer in words that the rules don't know."""
    place = next(statements(reply, question), None)
    return bool(place and not place.withdrawn and place.text.count(" ") > 1)


def _loses_direction(reference: str, expected: Expected, given: Answer) -> bool:
    """Whether words that are no part of the values tell them apart: a loss of 5, and 5 profit."""
    is_worded = expected.kind.is_mathematical and " " in given.text and " " in reference
    return is_worded and len(reference) < _SHORT_REFERENCE and says_opposite(reference, given.text)


def _may_name_option(verdict: Verdict, expected: Expected) -> bool:
    """A label must be the right one too, even beside the right value."""
    if verdict.correct:
        return bool(_LABEL.match(verdict.extracted or ""))
    is_value = expected.kind.is_mathematical and verdict.extracted
    return not is_value or bool(_LETTER.search(verdict.extracted or ""))


def _verdict(comparison: Comparison, expected: Expected, given: Answer) -> Verdict:
    certain = comparison.certain and expected.certain and given.certain
    return Verdict(
        comparison.equal, certain, comparison.reason, given.text, expected.text, comparison.detail
    )
