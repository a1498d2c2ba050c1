"""Compare answers as mathematics where both can be read so, and else as text."""

import re
from dataclasses import replace

from verifybench.rules.compare.choices import compare_numerals
from verifybench.rules.compare.comparison import Comparison
from verifybench.rules.compare.maths import compare_maths, reads_as_maths
from verifybench.rules.compare.outcomes import IDENTICAL, agree, differ
from verifybench.rules.compare.text import compare_text
from verifybench.rules.extract.numerals import is_numeral_list
from verifybench.rules.extract.spans import has_prose
from verifybench.rules.markup import plain, with_symbols
from verifybench.rules.question import Question

_LAYOUT = re.compile(r"\\(?:left|right|displaystyle|[,;! ()\[\]])|[\s$]")
_LAST_SIDE = re.compile(r"(?:(?<![<>!])=|≈|\\approx)([^=≈]+)\Z")
_OTHER_STATEMENT = re.compile(r"[,;] |\b(?:or|and)\b")
_VARIABLE = re.compile(r"\b[a-z]\b")
_LABELLED = re.compile(
    r"\b([A-Za-z]{4,}+)(?::| ?=| is| of)? (-?\d++(?:[./]\d++)?+)"
    r"(?=[,;.]?(?: [-A-Za-z]|\Z))(?! - \d)"
)
_UNSETTLED = re.compile(r"\b(?:or|not|maybe)\b")
_SHORT_PHRASE = 100


def compare_values(expected: str, given: str, question: Question) -> Comparison:
    comparison = compare_maths(expected, given, question.text, question.readings)
    if comparison is None and any(sign in expected + given for sign in ("=", "≈", "\\approx")):
        comparison = _compare_results(expected, given, question)
    if comparison:
        return comparison
    if _LAYOUT.sub("", with_symbols(expected)) == _LAYOUT.sub("", with_symbols(given)):
        return IDENTICAL
    if is_numeral_list(given):
        return compare_numerals(expected, given, question)
    if has_prose(expected):
        return compare_text(expected, given, question)
    return differ("one answer can't be read as mathematics", certain=False)


def compare_phrases(expected: str, given: str, question: Question) -> Comparison:
    """A few letters may also be a product, digits in another base, or a phrase of mathematics."""
    if _is_same_product(expected, given, question):
        return agree("the same product of the question's variables", certain=False)
    if max(len(expected), len(given)) < _SHORT_PHRASE:
        comparison = compare_maths(expected, given, question.text, question.readings)
        if comparison and comparison.equal:
            return comparison
    return compare_text(expected, given, question)


def compare_labelled(reference: str, reply: str, question: Question) -> Comparison | None:
    """None unless both give a number to each of the same words: "mean 9, median 7"."""
    if (
        len(reference) > _SHORT_PHRASE
        or "," not in reference
        or _LABELLED.sub("", reference).strip(", and.")
    ):
        return None
    wanted = dict(_LABELLED.findall(reference.lower()))
    ending = plain(reply[-_SHORT_PHRASE * 2 :]).lower()
    said = dict(_LABELLED.findall(ending))
    if len(wanted) < 2 or not wanted.keys() <= said.keys() or _UNSETTLED.search(ending):
        return None
    if all(compare_values(wanted[name], said[name], question).equal for name in wanted):
        return agree("the same value for each name", certain=False)
    return differ("a name has another value", certain=False)


def _is_same_product(expected: str, given: str, question: Question) -> bool:
    if len(expected) > 4 or not expected.islower() or sorted(expected) != sorted(given):
        return False
    variables = set(_VARIABLE.findall(question.text))
    return variables.issuperset(expected) and not question.asks_order


def _compare_results(expected: str, given: str, question: Question) -> Comparison | None:
    """Where the working before a last equals sign can't be read, its result still can."""
    results = [_result(answer) for answer in (expected, given)]
    comparison = compare_maths(results[0], results[1], question.text)
    return comparison and replace(comparison, certain=False)


def _result(answer: str) -> str:
    side = _LAST_SIDE.search(answer[-500:])
    if side is None or _OTHER_STATEMENT.search(answer.replace("\\,", "")) or reads_as_maths(answer):
        return answer
    return side[1].strip("$ ")
