"""A question's answer type, told with no model from the form of its reference."""

import re

from verifybench.core.answer_types import AnswerSubtype
from verifybench.core.case import Reference, alternatives
from verifybench.rules import kinds
from verifybench.rules.compare.maths import maths_subtype
from verifybench.rules.extract.reply import visible_reply
from verifybench.rules.extract.spans import has_prose
from verifybench.rules.extract.states import state_of
from verifybench.rules.question import Question
from verifybench.rules.reference import read_expected

_NAMES_BASE = re.compile(r"(?i)\b(?:base[ -]?(?!10\b)\d+\b|binary|octal|hexadecimal)")
_NUMERAL = re.compile(r"(?i)-?(?:0[box])?[\da-f]+(?:\.[\da-f]+)?")
_ASKS_RANGE = re.compile(r"(?i)\b(?:intervals?|range|domain|inequality|solution set)\b")
_LONGEST_NAME = 4
"""In words. A longer answer is a statement, which may be put in other words."""


def subtype_of(question: str, reference: Reference) -> AnswerSubtype | None:
    """None where no answer can be read from the reference."""
    asked = Question(question)
    expected = read_expected(visible_reply(alternatives(reference)[0], ""), asked)
    if expected is None:
        return None
    answer, kind = expected.text, expected.kind
    if kind is kinds.STATE or (kind is kinds.CHOICE and _offers_states(asked)):
        return AnswerSubtype.FINITE_STATE
    if kind is kinds.CHOICE or kind is kinds.NUMERALS:
        is_several = "," in answer or (kind is kinds.CHOICE and len(answer) > 1)
        return AnswerSubtype.MULTIPLE_CHOICE if is_several else AnswerSubtype.SINGLE_CHOICE
    if _NUMERAL.fullmatch(answer) and _NAMES_BASE.search(asked.asking):
        return AnswerSubtype.NON_DECIMAL
    if kind is not kinds.TEXT and (subtype := _of_maths(answer, asked)):
        return subtype
    is_statement = len(answer.split()) > _LONGEST_NAME and has_prose(answer)
    return AnswerSubtype.SEMANTIC if is_statement else AnswerSubtype.SPECIFIC


def _offers_states(question: Question) -> bool:
    return bool(question.options) and all(map(state_of, question.options.values()))


def _of_maths(answer: str, question: Question) -> AnswerSubtype | None:
    subtype = maths_subtype(answer)
    if subtype is None and not has_prose(answer):
        # Notation that the rules can't parse is seldom a plain number.
        return AnswerSubtype.EQUATION if "=" in answer else AnswerSubtype.FORMULA
    # (0, 1) is a point or an interval, as the question has it.
    is_pair = subtype is AnswerSubtype.MATRIX and answer.count(",") == 1
    return AnswerSubtype.INTERVAL if is_pair and _ASKS_RANGE.search(question.asking) else subtype
