"""Set phrases of mathematical English, each with the notation that it stands for."""

import re

_MAX_LENGTH = 400
# Most answers have no word, so one quick search spares them the whole table.
_MAY_HOLD_ONE = re.compile(
    r"(?<![\\a-zA-Z])[A-Za-z][a-z]|\d ?(?:\||\\mid|R|')|\{ ?R"
    r"|\$[\d.]+[kKMB]|^\W*[A-ElL][).:_]|\{\([A-E]\)"
)
_TEXT = re.compile(r"\\(?:text(?:rm|bf|it)?|mbox)\s*\{([^{}]*)\}")
_LAYOUT = re.compile(r"(?:\\q?quad|(?<!\\)\\[ ,;()]|(?<!\\)\$|\s)+")

_ALL = r"(?:(?:[Ff]or )?(?:[Aa]ll|[Aa]ny|[Ee]very) )?(?:the |an? )?"
_SIGN = r"(?:positive |non-?negative |natural )?"
_NUMBERS = rf"(?: {_SIGN}(?:integers?|numbers?))?"
_BOUNDED = r"([a-z])(?: such that \1| with \1)? ?(?=[<>≤≥≠]|\\[lgn]e|\\[lg]t)"
_SIZE = r"(\d+(?:\.\d+)?(?: ?[a-z]{1,12})??)"
_SUBJECT = r"^(?:[Tt]he (?:[a-z]+ ){1,2}|[Ii]t )is (?:always )?"
_PERMUTATIONS = r"(?:all )?(?:its |their )?permutations?(?: thereof)?"

# Each group is a word that the text must hold, then patterns and what each stands for.
_IDIOMS: dict[str, list[tuple[str, str]]] = {
    # What comes before the value: an option's letter, a line's name, a preposition.
    "": [
        (r"^(?:\([A-E]\)|[A-E]\.) (?=[-\d\\(\[])(?!.*\([A-E]\))", ""),
        (r"^[lLC](?:_\S{1,3})? ?: ?(?=[^:]*[xy][^:]*$)", ""),
        (r"(?i)^(?:yes[,.;:] )?(?:(?:by|in|after|at|the) )?(?=[-\d]|\\[dt]?frac|[a-z] ?=)", ""),
    ],
    "crease": [(r"^(?:[Aa]n? )?([Ii]n|[Dd]e)crease[sd]? (?:by|of) (.+)", r"\2 \1crease")],
    " is ": [
        (rf"{_SUBJECT}(?=less than|greater than|at least|at most)", ""),
        (rf"{_SUBJECT}positive$", "> 0"),
        (rf"{_SUBJECT}negative$", "< 0"),
    ],
    "here ": [(r"(?i)^there (?:is|are) (?=no |infinitely)", "")],
    # What comes after it.
    " at ": [(r" at (?=[a-z] ?=)", " when ")],
    "(": [(r" ?\((?:approx|rounded|correct to|to the nearest|to \w+ [ds])[\w .]*\)$", "")],
    # Everyday ways with numbers.
    "nfinite": [(r"(?i)^infinite(?:ly many)?(?: solutions)?$", r"\\infty")],
    " by ": [(rf"^{_SIZE} by {_SIZE}$", r"\1, \2")],
    " in ": [(r"^(\d+) in (\d+)$", r"\1/\2")],
    "R": [(r"^(\d+) ?R ?(\d+)$", r"(\1, \2)")],
    "remainder": [(r"^(\d+),? (?:with )?(?:a )?remainder (?:of )?(\d+)$", r"(\1, \2)")],
    "'": [(r"""^(\d+)' ?(\d+) ?(?:''|")$""", r"\1 ft \2 in")],
    "\\$": [
        (rf"^(\\\$[\d.]+){letter}$", rf"\1 {scale}")
        for letter, scale in (("[kK]", "thousand"), ("M", "million"), ("B", "billion"))
    ],
    # Which numbers are meant.
    "integer": [
        (rf"^{_ALL}{_SIGN}integers? {_BOUNDED}(.+)", r"\1 \2, \1 \\in Z"),
        (rf"^{_ALL}positive integers?(?: [a-z])?$", r"\\mathbb{Z}^+"),
        (rf"^{_ALL}non-?negative integers?(?: [a-z])?$", r"\\mathbb{N}"),
    ],
    "natural": [(rf"^{_ALL}natural numbers?(?: [a-z])?$", r"\\mathbb{N}")],
    "real": [
        (rf"^{_ALL}real(?: numbers?)? {_BOUNDED}", r"\1 "),
        (rf"^{_ALL}positive real(?:s| numbers?)$", r"\\mathbb{R}^+"),
        (rf"^{_ALL}non-?negative real(?:s| numbers?)$", r"[0, \\infty)"),
    ],
    "except": [(rf"^{_ALL}(?:real )?([a-z]) except (?:for )?(?:\1 ?= ?)?", r"\1 \\ne ")],
    "|": [(r"^(\d+) ?\| ?([a-z])$", r"\2 = 0 mod \1")],
    "\\mid": [(r"^(\d+) ?\\mid ?([a-z])$", r"\2 = 0 mod \1")],
    "divisible": [(rf"^{_ALL}([a-z]) (?:is |must be )?divisible by (\d+)$", r"\1 = 0 mod \2")],
    "multiple": [
        (rf"^{_ALL}([a-z]) (?:is |must be )?a multiple of (\d+)$", r"\1 = 0 mod \2"),
        (rf"^{_ALL}{_SIGN}multiples of (\d+)$", r"n = 0 mod \1"),
    ],
    "power": [(rf"^(?:[a-z] is a power|{_ALL}powers) of (\d+)$", r"\1^k, k \\in N")],
    "perfect": [(rf"^(?:[a-z] is a perfect square|{_ALL}perfect squares)$", r"k^2, k \\in N")],
    **{
        word: [
            (rf"\b{_ALL}([a-z]) (?:is |must be )?(?:an? )?{_SIGN}{word}\b{_NUMBERS}", rf"\1{rest}"),
            (rf"\b{_ALL}{_SIGN}{word}{_NUMBERS} ([b-z])\b", rf"\1{rest}"),
            (rf"^{_ALL}{_SIGN}{word} {_SIGN}(?:integers|numbers)$", f"n{rest}"),
        ]
        for word, rest in (("even", " = 0 mod 2"), ("odd", " = 1 mod 2"))
    },
    "ermutation": [
        (rf"^(.+?),? \(?(?:and|with|up to) {_PERMUTATIONS}\)?$", r"permutations\\{\1\\}"),
        (rf"^{_ALL}[Pp]ermutations? of (.+)", r"permutations\\{\1\\}"),
    ],
}
_COMPILED = {
    word: [(re.compile(pattern), notation) for pattern, notation in idioms]
    for word, idioms in _IDIOMS.items()
}


def replace_idioms(text: str) -> str:
    if len(text) > _MAX_LENGTH or not _MAY_HOLD_ONE.search(text):
        return text
    plain = changed = _LAYOUT.sub(" ", _TEXT.sub(r" \1 ", text)).strip(" .")
    for word, idioms in _COMPILED.items():
        if word in changed:
            for pattern, notation in idioms:
                changed = pattern.sub(notation, changed)
    return text if changed == plain else changed
