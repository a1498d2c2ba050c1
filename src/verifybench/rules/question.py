"""What a question tells us about its answer. Each fact is worked out on first need."""

import re
from collections.abc import Callable
from itertools import chain, filterfalse
from typing import Generic, TypeVar

from verifybench.rules import words
from verifybench.rules.notation import Readings
from verifybench.rules.options import Options, option_lists

LONGEST_QUESTION = 20_000
"""Only this many of a question's last characters are read."""

NUMBER = re.compile(r"\d+(?:[.,]\d+)*")
_SENTENCE_END = re.compile(r"([.?!])(?:['\"”’]? |(?=[A-Z][a-z]))")
_REQUEST = re.compile(
    r"(?i)\b(?:what|which|who|whom|how|where|when|why|find|determine|compute|calculate|evaluate)\b"
)
_ANSWER_MENU = re.compile(r"(?i)\W*(?:answer\W+)?\w+(?:, \w+)*,? or \w+\W*")
_PART_LABEL = re.compile(
    r"(?:^|(?<=[\s$:;.]))(?:(?:\\left)?[(（](1|2|I|II|i|ii|a|b|Ⅰ|Ⅱ)(?:\\right)?[)）]"
    r"|(?<![^\n])(1|2|a|b)[.)]\s)"
)
_FIRST_AND_SECOND = ({"1", "2"}, {"I", "II"}, {"i", "ii"}, {"a", "b"}, {"Ⅰ", "Ⅱ"})
_ORDER = re.compile(
    r"(?i)\b(?:order(?! (?:to|for|that)\b)|sort|sequence|arrange|rank|match|respectively"
    r"|alphabetical|path\b|route\b|chronolog|[ad]e?scending"
    r"|(?:first|left|top|most|least|\w+est) to \w)"
)
_CLOSING = 1_500
_MENU = 300

Fact = TypeVar("Fact")


class _Once(Generic[Fact]):
    """As `functools.cached_property`, without the lock that Python 3.11 shares between objects."""

    def __init__(self, work_out: Callable[["Question"], Fact]) -> None:
        self._work_out = work_out

    def __get__(self, question: "Question", _: object) -> Fact:
        fact = question.__dict__[self._work_out.__name__] = self._work_out(question)
        return fact


class Question:
    """Made afresh for each verdict, so nothing is shared between threads."""

    def __init__(self, text: str) -> None:
        self.text = text[-LONGEST_QUESTION:].strip()
        self.readings = Readings()

    @_Once
    def option_lists(self) -> list[Options]:
        return option_lists(self.text)

    @_Once
    def options(self) -> Options:
        """The longest list of options; of equal ones, the last."""
        return max(reversed(self.option_lists), key=len, default={})

    @_Once
    def asking(self) -> str:
        """The sentence that asks, without the facts before it or the instructions after it."""
        return _asking(self.text[-_CLOSING:])

    @_Once
    def asked_outline(self) -> set[str]:
        return words.outline(self.asking)

    @_Once
    def asked_words(self) -> set[str]:
        return set(words.content(self.asking))

    @_Once
    def asked_gist(self) -> set[str]:
        return set(map(words.without_tense, self.asked_words))

    @_Once
    def gist(self) -> set[str]:
        return set(map(words.without_tense, filter(words.is_content, self.words)))

    @property
    def closing(self) -> str:
        """Its last few lines in lower case, where a menu of answers would stand."""
        return self.text[-_MENU:].lower()

    @_Once
    def words(self) -> frozenset[str]:
        """The stems of the question's words."""
        return frozenset(map(words.stem, set(words.split(self.text))))

    @_Once
    def _numbers(self) -> frozenset[str]:
        return frozenset(NUMBER.findall(self.text))

    @_Once
    def has_parts(self) -> bool:
        """Whether it numbers sub-questions, as in "(1) Find... (2) Show..."."""
        labels = {enclosed or bare for enclosed, bare in _PART_LABEL.findall(self.text)}
        return any(pair <= labels for pair in _FIRST_AND_SECOND)

    @property
    def asks_order(self) -> bool:
        return self.says(_ORDER)

    def has_numbers(self, numbers: list[str]) -> bool:
        return all(number in self.text for number in numbers) and self._numbers.issuperset(numbers)

    def says(self, pattern: re.Pattern[str]) -> bool:
        return pattern.search(self.text) is not None


def _asking(text: str) -> str:
    sentences = _SENTENCE_END.sub(lambda end: end[1] + "\n", text).split("\n")[::-1]
    questions = (sentence for sentence in sentences if "?" in sentence)
    likeliest = chain(questions, filter(_REQUEST.search, sentences), filter(None, sentences))
    return next(filterfalse(_ANSWER_MENU.fullmatch, likeliest), "").strip()
