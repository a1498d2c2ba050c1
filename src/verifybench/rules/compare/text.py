"""Compare worded answers: exact strings, dates, lists, names and sentences."""

import re
import unicodedata

from verifybench.rules import words
from verifybench.rules.compare.comparison import Comparison
from verifybench.rules.compare.lists import compare_lists, compare_sorted_words
from verifybench.rules.compare.mentions import compare_mention
from verifybench.rules.compare.outcomes import HEDGED, IDENTICAL, agree, differ
from verifybench.rules.compare.sentences import (
    compare_sentences,
    gives_the_news,
    is_sentence,
    picks_briefly,
)
from verifybench.rules.markup import plain, trimmed
from verifybench.rules.question import Question

_CASE_MATTERS = re.compile(
    r"""case[ -](?:matters|sensitive) | (?:upper|lower|title|camel|snake|swap|exact)[ _-]?case
      | capitali[sz] | all\ caps | (?:the|its)\ case\ of\ (?:each|every|all)
      | genotype | print\w*\( | console\.log""",
    re.VERBOSE | re.IGNORECASE,
)
_ASKS_SYMBOL = re.compile(r"(?i)(?:chemical|element\w*|atomic) (?:symbol|formula)")
_BETWEEN_INITIALS = re.compile(r"\.(?<=\b[A-Z]\.) ?(?=[A-Z](?:\.|\Z))")
_SPELLED = re.compile(r"(?<![^:] )\b[A-Za-z](-|, | )(?:[A-Za-z]\1){1,30}[A-Za-z]\Z")
_WORD = re.compile(r"[a-z]{3}")
_VERDICT_WORD = re.compile(r"\A(?:Yes|No), (?=\w+ \w+ \w)")


def _multiplies(number: str, word: str) -> str:
    return rf"""(?: increases? | grows? | is | will\ be | is\ multiplied )
        \ (?: by\ a\ factor\ of\ (?:{number}) | (?:by\ )?(?:{number})\ times | {word}
            | (?<=multiplied\ )by\ (?:{number}) ) (?= [,;] | \ and\b | \Z )"""


_PARAPHRASE = re.compile(
    rf"""\b(?: (?P<does_not_exist> DNE )
            | (?P<increase> go(?:es)?\ up | (?<=it\ )rises | (?<=will\ )rise )
            | (?P<decrease> go(?:es)?\ down | (?<=it\ )(?:falls|drops) | (?<=will\ )(?:fall|drop) )
            | (?P<is_unchanged> (?:stays?|remains?)\ (?:the\ same|unchanged|constant)
                              | (?:does\ not|doesn't|will\ not|won't)\ change )
            | (?P<doubles> {_multiplies("2|two", "twofold|twice|doubled")} )
            | (?P<triples> {_multiplies("3|three", "threefold|tripled")} )
            | (?P<quadruples> {_multiplies("4|four", "fourfold|quadrupled")} )
            | (?P<no_solution> [Nn]o\ (?:real\ )?(?:solution|root)s? )
            | (?P<surely> [Ww]ithout\ (?:a\ )?doubt | [Nn]o\ doubt | none\ other\ than ) )\b""",
    re.VERBOSE,
)
_APPENDS = re.compile(r"\A.*(?:append|add|need|with|are)")
_ASKS_SPELLING = re.compile(
    r"""\b(?: spell\w* | plural | singular | tense | conjugat\w+ | anagram | revers\w+ | decode\w*
            | decrypt\w* | cipher | concatenat\w+ | unscramble | letters | string | print\w*
            | output )\b""",
    re.VERBOSE | re.IGNORECASE,
)
_LANGUAGE_TASK = re.compile(r"[\u0250-\u036f]|\w \| \w|[Tt]ranslate|[Tt]ranscribe")
_BRACKETS = re.compile(r"[()\[\]{}<>]+")
_NEGATIVE_PREFIX = re.compile(r"(?:un|i[mnr]|non-?)([a-z]{5,})")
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
    if is_sentence(expected) and not _VERDICT_WORD.match(expected):
        given = _VERDICT_WORD.sub("", given)
    if picks_briefly(expected, given, question) or gives_the_news(expected, given, question):
        return agree("picks what the reference's sentence does", certain=False)
    if spelled := _SPELLED.search(given) if expected.isalpha() else None:
        given = given[: spelled.start()] + spelled[0][:: len(spelled[1]) + 1]
    if expected.startswith("If ") and " then " in expected:
        return _compare_implications(expected, given)
    if negative := _NEGATIVE_PREFIX.fullmatch(expected.lower()):
        given = given.replace(f"not {negative[1]}", expected)
    compare = compare_sentences if is_sentence(expected) else compare_mention
    comparison = compare_lists(expected, given, question) or compare(expected, given, question)
    if comparison.equal:
        return _misspelling(expected, given, question) or comparison
    return comparison


def _shown(text: str) -> str:
    text = _BETWEEN_INITIALS.sub("", unicodedata.normalize("NFKC", trimmed(plain(text))))
    return _PARAPHRASE.sub(lambda found: str(found.lastgroup).replace("_", " "), text)


def _misspelling(expected: str, given: str, question: Question) -> Comparison | None:
    """A rejection, where the question makes the exact letters matter and they differ."""
    wanted, said = _letters(expected), _letters(given)
    is_symbol = not _WORD.search(expected) and question.says(_ASKS_SYMBOL)
    if wanted not in said and (is_symbol or question.says(_CASE_MATTERS)):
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
    if _APPENDS.sub("", said) == wanted:
        return agree("ends on the same symbols", certain=False)
    start = said.removesuffix(wanted)
    if start != said and len(start) > 1 and question.text.replace(" ", "").endswith(start):
        return agree("the question's sequence, continued with the same symbols")
    return differ("other symbols", certain=bool(_BRACKETS.fullmatch(said)))


def _compare_implications(expected: str, given: str) -> Comparison:
    """The converse has all of the same words, so their order decides."""
    wanted, said = words.gist(expected), words.gist(given.rpartition(": ")[2])
    if said[-len(wanted) :] == wanted and "not" not in said[: -len(wanted)]:
        return agree("the same implication", certain=said == wanted)
    return differ("another implication", certain=False)
