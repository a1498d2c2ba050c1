"""What a question tells us about its answer. Each fact is worked out on first need."""

import re
from itertools import chain, filterfalse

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


class Question:
    """Made afresh for each verdict, so nothing is shared between threads."""

    __slots__ = ("_asking", "_numbers", "_option_lists", "_words", "readings", "text")

    def __init__(self, text: str) -> None:
        self.text = text[-LONGEST_QUESTION:].strip()
        self._option_lists: list[Options] | None = None
        self._asking: str | None = None
        self.readings = Readings()
        self._numbers: frozenset[str] | None = None
        self._words: frozenset[str] | None = None

    @property
    def option_lists(self) -> list[Options]:
        if self._option_lists is None:
            self._option_lists = option_lists(self.text)
        return self._option_lists

    @property
    def options(self) -> Options:
        """The longest list of options; of equal ones, the last."""
        return max(reversed(self.option_lists), key=len, default={})

    @property
    def asking(self) -> str:
        """The sentence that asks, without the facts before it or the instructions after it."""
        if self._asking is None:
            self._asking = _asking(self.text[-_CLOSING:])
        return self._asking

    @property
    def closing(self) -> str:
        """Its last few lines in lower case, where a menu of answers would stand."""
        return self.text[-_MENU:].lower()

    @property
    def words(self) -> frozenset[str]:
        """The stems of the question's content words."""
        if self._words is None:
            self._words = frozenset(map(words.stem, set(words.split(self.text))))
        return self._words

    @property
    def has_parts(self) -> bool:
        """Whether it numbers sub-questions, as in "(1) Find... (2) Show..."."""
        labels = {enclosed or bare for enclosed, bare in _PART_LABEL.findall(self.text)}
        return any(pair <= labels for pair in _FIRST_AND_SECOND)

    @property
    def asks_order(self) -> bool:
        return self.says(_ORDER)

    def has_numbers(self, numbers: list[str]) -> bool:
        if not all(number in self.text for number in numbers):
            return False
        if self._numbers is None:
            self._numbers = frozenset(NUMBER.findall(self.text))
        return self._numbers.issuperset(numbers)

    def says(self, pattern: re.Pattern[str]) -> bool:
        return pattern.search(self.text) is not None


def _asking(text: str) -> str:
    sentences = _SENTENCE_END.sub(lambda end: end[1] + "\n", text).split("\n")[::-1]
    questions = (sentence for sentence in sentences if "?" in sentence)
    likeliest = chain(questions, filter(_REQUEST.search, sentences), filter(None, sentences))
    return next(filterfalse(_ANSWER_MENU.fullmatch, likeliest), "").strip()
