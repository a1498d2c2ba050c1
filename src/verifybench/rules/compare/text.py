"""Compare worded answers: exact strings, dates, lists, names and sentences."""

import re
import unicodedata

from verifybench.rules import words
from verifybench.rules.compare import dates
from verifybench.rules.compare.comparison import Comparison
from verifybench.rules.compare.lists import compare_lists, compare_sorted_words
from verifybench.rules.compare.mentions import compare_mention
from verifybench.rules.compare.outcomes import HEDGED, IDENTICAL, agree, differ
from verifybench.rules.compare.sentences import compare_sentences, is_sentence
from verifybench.rules.markup import plain, trimmed
from verifybench.rules.question import Question

_CASE_MATTERS = re.compile(
    r"""case[ -](?:matters|sensitive) | (?:upper|lower|title|camel|snake|swap|exact)[ _-]?case
      | capitali[sz] | all\ caps | (?:chemical|element\w*|atomic)\ (?:symbol|formula) | genotype""",
    re.VERBOSE | re.IGNORECASE,
)
_ASKS_SPELLING = re.compile(
    r"""\b(?: spell\w* | plural | singular | tense | conjugat\w+ | anagram | revers\w+ | decode\w*
            | decrypt\w* | cipher | concatenat\w+ | unscramble | letters | string | print\w*
            | output )\b""",
    re.VERBOSE | re.IGNORECASE,
)
_LANGUAGE_TASK = re.compile(r"[\u0250-\u036f]|\w \| \w|[Tt]ranslate|[Tt]ranscribe")
_BRACKETS = re.compile(r"[()\[\]{}<>]+")
_DENIAL = re.compile(r"\bnot\b|n't")
_A_FEW_WORDS = 30


def compare_text(expected: str, given: str, question: Question) -> Comparison:
    expected, given = _shown(expected), _shown(given)
    if expected == given:
        return IDENTICAL
    if not any(map(str.isalnum, expected)):
        return _compare_symbols(expected, given, question)
    if comparison := compare_sorted_words(expected, given, question):
        return comparison
    if given.count(" or ") > expected.count(" or ") and len(given) < len(expected) + _A_FEW_WORDS:
        return HEDGED
    if dates.is_date(expected):
        return _compare_dates(expected, given)
    expected, given = dates.on_24_hour_clock(expected), dates.on_24_hour_clock(given)
    compare = compare_sentences if is_sentence(expected) else compare_mention
    comparison = compare_lists(expected, given, question) or compare(expected, given, question)
    if comparison.equal:
        return _misspelling(expected, given, question) or comparison
    return comparison


def _shown(text: str) -> str:
    return unicodedata.normalize("NFKC", trimmed(plain(text))).replace("DNE", "does not exist")


def _misspelling(expected: str, given: str, question: Question) -> Comparison | None:
    """A rejection, where the question makes the exact letters matter and they differ."""
    wanted, said = _letters(expected), _letters(given)
    if wanted not in said and question.says(_CASE_MATTERS):
        return differ("another letter case")
    if wanted.lower() in said.lower():
        return None
    if _ASKS_SPELLING.search(question.asking) or question.says(_LANGUAGE_TASK):
        return differ("another spelling", certain=False)
    return None


def _letters(text: str) -> str:
    """The words as written, each between spaces."""
    written = words.split(text.replace("’", "'"))
    kept = (word for word in written if word.lower() not in words.PUNCTUATION | words.ARTICLES)
    return f" {' '.join(kept)} "


def _compare_symbols(expected: str, given: str, question: Question) -> Comparison:
    wanted = expected.replace(" ", "")
    said = given.rpartition(": ")[2].rpartition(" is ")[2].replace(" ", "").strip("\"'")
    if said == wanted:
        return agree("the same symbols")
    start = said.removesuffix(wanted)
    if start != said and len(start) > 1 and question.text.replace(" ", "").endswith(start):
        return agree("the question's sequence, continued with the same symbols")
    return differ("other symbols", certain=bool(_BRACKETS.fullmatch(said)))


def _compare_dates(expected: str, given: str) -> Comparison:
    wanted, said = dates.dates_in(expected), dates.dates_in(given)
    if len(set(said)) > 1 and " or " in given:
        return HEDGED
    if wanted and said and dates.covers(said[-1], wanted[0]) and not _DENIAL.search(given):
        return agree("the same date", certain=len(set(said)) == 1)
    return differ("another date", certain=len(said) == 1)
