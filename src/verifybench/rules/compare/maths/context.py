"""What one comparison knows besides the two trees: the question, the seed and the budget."""

import re
from enum import Enum
from itertools import islice

from verifybench.rules.limits import Budget
from verifybench.rules.notation import read
from verifybench.rules.notation.number_words import CARDINALS
from verifybench.rules.notation.tree import Node, walk
from verifybench.rules.notation.unit_names import Powers, unit_named, unit_text
from verifybench.rules.notation.vocabulary import MEANINGS
from verifybench.rules.notation.words import is_product
from verifybench.rules.question import Question

_QUESTION_TAIL = 3_000


class Cue(Enum):
    """Wording of a question that changes how answers compare, in lower case."""

    PERCENTAGE = r"(?<!\d )per ?cent|(?<![\d\\$ ])[\\$ ]{0,3}%|百分"
    RATE = r"\brate\b|yield|efficien|error|concentration|purity|margin|discount|increase|decrease"
    RATIO = r"\bratio\b|\bodds\b|proportion|比"
    EXACT = r"\bexact(?:ly)? (?:value|form|answer)|simplest radical form"
    LOWEST_TERMS = r"lowest terms|(?:simplest|reduced) (?:form|ratio)|(?:simplify|reduce) the fra"
    FACTORED = (
        r"(?:^|[.:] |\n)(?:completely |fully )?factor(?:i[sz]e)?\b(?! of)|factored form"
        r"|prime factori[sz]ation of \W*[\d,]+\W*$|因式分解|分解因式"
    )
    EXPANDED = r"(?:^|[.:] |\n)(?:expand|multiply out)\b|expanded form"
    WORK = r"simplif|comput|calculat|evaluat|expand|factor|solve|what is|value of|rationali|express"
    ORDER = (
        r"(?:increasing|decreasing|ascending|descending|correct) order"
        r"|in (?:that |this )?order\W*$|est to (?:the )?(?:least|small|great|large|low|high)"
        r"|least to (?:the )?(?:great|most)|\bsort\b|\bordered (?:pair|triple)\b|respectively\W*$"
        r"|(?:first|next|last) \w+ (?:terms|numbers|digits)[^.?]*\W*$"
        r"|\bcoordinates of the (?:point|vertex|center|centre|midpoint)\b"
    )
    SOLUTIONS = (
        r"\ball\b|solutions|solve|roots|zero|values|possible|factor|divisors|which|angles|sides"
    )
    DIMENSIONS = r"dimensions"
    WHOLE_NUMBERS = (
        r"(?:all|which|what) (?:the )?(?:positive )?(?:integers?|natural)|integer (?:val|sol)"
    )
    INTEGERS = r"integer|natural|whole|\bmathbb\W*[nz]\b|\bprimes?\b|divi[ds]|(?<![\\\w])n\b"
    NATURAL_NUMBERS = r"positive integer|natural|\bmathbb\W*n\b|how many|number of"
    REALS = r"\breal\b|\brange\b"
    REMAINDER = r"mod|remainder|congruen|residue"
    PRIMES = r"(?:all|which|what) (?:the )?primes?\b"
    ROOTS = r"^(?!.*multiplicit).*(?:solve|solutions|roots|zeros)"
    WHICH_NUMBERS = r"\ball\b|\bwhich\b|\bvalues\b|what (?:\w+ )?(?:integers|numbers)"
    ARRANGEMENT = r"order|arrange|\bsort|\brank|compare"
    LARGER = r"which.{0,30}(?:larger|greater|bigger)"
    SMALLER = r"which.{0,30}(?:smaller|less)"
    POINTS = r"coordinates of|\bpairs?\b"
    DIGIT_STRING = r"string|\bcode\b|\bbits?\b|password"
    MONOTONY = (
        r"(?:creasing|monotonic(?:ity)?) intervals?|intervals? of (?:monoton|increas|decreas)"
        r"|(?:(?:which|what|the) intervals?|intervals? (?:where|[io]n which))[^.?]{0,80}creas"
    )
    PARAMETER = r"range of|values? of"
    GAPS = r"ln|lo?g|frac|/|sqrt|√|tan|cot|\^\{?-"
    LEAST = r"\bleast\b|minim|smallest|fewest"
    MOST = r"\bmost\b|maxim|largest|greatest"
    AT_LEAST = r"at least how|how [^,.?]*at least\W*$"
    AT_MOST = r"at most how|how [^,.?]*at most\W*$"
    COUNT = r"how many|number of"
    SET = r"\bsets?\b|subsets?\b"
    EQUATION = r"(?:find|write|form|what is) (?:an?|the) (?:\w+ )?(?:equation|quadratic|polynomial)"
    ARITHMETIC = r"equation|equality|expression|restore|insert|\bsigns\b"
    VECTOR = r"vector|matrix|\blist\b|\barray\b|coordinates"
    INTERVAL = r"interval|\brange\b|domain|inequalit|区间|范围"
    POSITIVE = (
        r"positive|> ?0|length|radius|\bside|\bedge|\barea\b|volume|height|distance|\bmass\b"
        r"|speed|velocity|triangle|frequency|energy"
    )
    TRIGONOMETRY = r"sin|cos|tan|cot|period"
    TIME_OF_DAY = r"what time|\bclock\b|\d ?[ap]\.?m\b|\d:\d\d\b"
    OTHER_BASE = r"\bbase\b|binary|octal|hexadecimal|ternary|\d_\{?\d"


_PATTERNS = {cue: re.compile(cue.value) for cue in Cue}
_OF_THE_REQUEST = (
    Cue.PERCENTAGE,
    Cue.RATE,
    Cue.RATIO,
    Cue.INTERVAL,
    Cue.DIMENSIONS,
    Cue.WHOLE_NUMBERS,
    Cue.POINTS,
    Cue.MONOTONY,
    Cue.LEAST,
    Cue.MOST,
    Cue.COUNT,
    Cue.REALS,
)
_LETTERS = re.compile(r"\\?[A-Za-z]+|[α-ωΑ-Ω]")
_NOT_A_VARIABLE = re.compile(
    r"(?<![\w$\\])[aAI] (?!and\b|or\b|is\b)(?=[a-z]{3})|'s\b|\b[ie]\.[eg]\."
)
_BETWEEN_EXPRESSIONS = re.compile(
    r"\$|\\[()\[\]]|(?:\\?_){2,}|[?,;:\n]|\.(?!\d)|=\s*(?=[$?_]|\\[)_]|\Z)"
)
_WORD = re.compile(r"(?<![\\\w])[A-Za-z]{2,}")
_MAX_EXPRESSIONS = 8
_ASKS = re.compile(r"\b(?i:find|compute|calculate|determine|evaluate|what is)\b")
_ASKS_FOR = re.compile(rf"{_ASKS.pattern}(?: the value of)? ([^?]{{1,80}})\??$")
_COUNT = rf"(\d\d?|{'|'.join(CARDINALS)})"
_PLACES = re.compile(rf"\b{_COUNT}\W{{1,3}}(?:decimal|d\.?p\b|places|digits? after)")
_FIGURES = re.compile(rf"\b{_COUNT}\W{{1,3}}(?:significant|sig\b|s\.?f\b)")
_NEAREST = re.compile(r"nearest (?:one[- ])?([a-z]+(?:[- ]thousandth)?)")
_NAMED_PLACES = {
    "thousand": -3,
    "hundred": -2,
    "ten": -1,
    "tenth": 1,
    "hundredth": 2,
    "cent": 2,
    "penny": 2,
    "thousandth": 3,
    "ten-thousandth": 4,
}
_AMOUNT = re.compile(r"\d[ $]{1,2}(?!in\b)([A-Za-z]{2,}|m\b)|\$(?=\d[\d.,]*+[ ?])")
_ASKS_UNIT = re.compile(
    r"\b(?:[Hh]ow many(?: more| fewer| total)?|number of|nearest"
    r"|(?<!\d )(?:in|into|to)(?: units of)?)"
    r"[\s$({]+(?:\\(?:text|mathrm)\{\s*)?(?=(square |cubic )?([A-Za-z]+)(?:\^\{?([23]))?"
    r"(?:(?:/| per )([A-Za-z]+)(\^\{?2| squared)?)?)"
)


class Context:
    __slots__ = ("_expressions", "_lowered", "_request", "_variables", "budget", "question", "seed")

    def __init__(self, question: str, seed: str) -> None:
        self.question = question[-_QUESTION_TAIL:]
        self.seed = seed
        self.budget = Budget()
        self._lowered: str | None = None
        self._request: str | None = None
        self._expressions: list[Node] | None = None
        self._variables: set[str] | None = None

    @property
    def lowered(self) -> str:
        if self._lowered is None:
            self._lowered = self.question.lower().strip()
        return self._lowered

    def charge(self, *trees: Node) -> None:
        """Count the work of looking through these trees."""
        self.budget.spend(sum([len(walk(tree)) + 2 for tree in trees]))

    @property
    def request(self) -> str:
        """The question from the sentence that asks, without the facts before it."""
        if self._request is None:
            start = self.question.rfind(Question(self.question).asking)
            self._request = self.question[max(start, 0) :]
        return self._request

    def asks(self, cue: Cue) -> bool:
        self.budget.spend(len(self.question) // 100)
        text = self.request.lower() if cue in _OF_THE_REQUEST else self.lowered
        return _PATTERNS[cue].search(text) is not None

    def uses(self, variable: str) -> bool:
        """Whether the question has this variable, subscripts aside."""
        if self._variables is None:
            self._variables = set()
            for run in set(_LETTERS.findall(_NOT_A_VARIABLE.sub(" ", self.question))):
                if run in MEANINGS:
                    self._variables.add(MEANINGS[run][1])
                elif len(run) == 1 or (run[0] != "\\" and is_product(run)):
                    self._variables.update(run)
        return variable.partition("_")[0] in self._variables

    def expressions(self) -> list[Node]:
        """The last few expressions and equations in the question."""
        if self._expressions is None:
            self.budget.spend(len(self.question) // 2)
            found = islice(reversed(_expressions(self.question)), _MAX_EXPRESSIONS)
            self._expressions = [reading.tree for text in found if (reading := read(text))]
        return self._expressions

    def asked(self) -> Node | None:
        """The x + y of "Find x + y", if the question asks for an expression and nothing else."""
        is_single = len(_ASKS.findall(self.lowered)) == 1
        found = _ASKS_FOR.search(self.request.strip()) if is_single else None
        reading = found and read(found[1])
        return reading.tree if reading else None

    def places(self) -> int | None:
        """The decimal places asked for; 0 for a whole number."""
        if found := _PLACES.search(self.lowered):
            return _count(found[1])
        if found := _NEAREST.search(self.lowered):
            word = found[1].replace(" ", "-")
            if word in _NAMED_PLACES:
                return _NAMED_PLACES[word]
            if word in ("integer", "whole", "percent", "unit") or unit_named(word):
                return 0
        return None

    def figures(self) -> int | None:
        """The significant figures asked for."""
        found = _FIGURES.search(self.lowered)
        return _count(found[1]) if found else None

    def units(self) -> set[str]:
        """The units that the question's own amounts are in."""
        self.budget.spend(len(self.question) // 100)
        named = [unit_named(word or "dollar") for word in _AMOUNT.findall(self.question)]
        return {name for unit in named if unit for name in unit}

    def unit(self) -> str:
        """The unit that the question last asks for, or the empty string."""
        self.budget.spend(len(self.question) // 100)
        for size, name, power, below, squared in reversed(_ASKS_UNIT.findall(self.request)):
            named = unit_named(name)
            if (
                named is None
                or name in ("in", "second", "A", "C")
                or (len(name) == 1 and name != "m" and not below)
            ):
                continue
            times = int(power or 1) * {"square ": 2, "cubic ": 3}.get(size, 1)
            powers: Powers = {unit: own * times for unit, own in named.items()}
            for unit, own in (unit_named(below) or {}).items():
                powers[unit] = -own * (2 if squared else 1)
            return unit_text(powers)
        return ""


def _expressions(question: str) -> list[str]:
    """The stretches of a question between its words, delimiters and punctuation."""

    def keep(word: re.Match[str]) -> str:
        is_function = MEANINGS.get(word[0], ("",))[0] in ("function", "letter")
        return word[0] if is_function or is_product(word[0]) else ";"

    pieces = _BETWEEN_EXPRESSIONS.split(_WORD.sub(keep, question))
    return [piece for piece in pieces if 0 < len(piece.strip()) < 100]


def _count(text: str) -> int:
    return CARDINALS[text] if text in CARDINALS else int(text)
