"""Set phrases of mathematical English, each with the notation that it stands for."""

import re

_KEY_WORD = re.compile(
    r"(?i)\b(?:by|in|after|at|yes|all|any|every|even|odd|divisible|multiples?|there|infinite\w*"
    r"|permutations?|integers?|numbers?|\w+creases?|times)\b|\\mid|\||^\W*(?:\\text\w*\W+)?[A-ElL][).:_]"
)
_TEXT = re.compile(r"\\(?:text(?:rm|bf|it)?|mbox)\s*\{([^{}]*)\}")
_LAYOUT = re.compile(r"(?:\\q?quad|(?<!\\)\\[ ,;()]|(?<!\\)\$|\s)+")
_MAX_LENGTH = 400

_ALL = r"(?:(?:[Ff]or )?(?:[Aa]ll|[Aa]ny|[Ee]very) )?(?:the |an? )?"
_SIGN = r"(?:positive |non-?negative |natural )?"
_NUMBERS = r"(?: (?:positive |natural )?(?:integers?|numbers?))?"
_BOUND = r"(?=[<>≤≥≠]|\\[lgn]e|\\[lg]t)"
_SIZE = r"(\d+(?:\.\d+)?(?: ?(?!by|x)[a-z]{1,12})?)"
_BY = r" ?(?:by|x|×|\\times) ?"
_REMAINDERS = {"even": 0, "odd": 1}

_IDIOMS = [
    # What comes before the value: an option's letter, a line's name, a preposition.
    (r"^(?:\([A-E]\)|[A-E]\.) (?=[-\d\\(\[])(?!.*\([A-E]\))", ""),
    (r"^[lLC](?:_\S{1,3})? ?: ?(?=[^:]*[xy][^:]*$)", ""),
    (r"^(?:[Yy]es[,.;:] )?(?:(?:[Bb]y|[Ii]n|[Aa]fter|[Aa]t) )?(?=[-\d]|\\[dt]?frac|[a-z] ?=)", ""),
    (r"^(?:[Aa]n? )?([Ii]n|[Dd]e)crease[sd]? (?:by|of) (.+)", r"\2 \1crease"),
    (r" at (?=[a-z] ?=)", " when "),
    (r"(?i)^there (?:is|are) (?=no |infinitely)", ""),
    (r"(?i)^infinite(?:ly many)?(?: solutions)?$", r"\\infty"),
    (rf"^(?=.*(?: by |\d ?[a-z]{{1,12}} ?(?:×|\\times| x )))(?=\d){_SIZE}{_BY}{_SIZE}$", r"\1, \2"),
    # Which numbers are meant.
    (
        rf"^{_ALL}{_SIGN}integers? ([a-z])(?: such that \1| with \1)? ?{_BOUND}(.+)",
        r"\1 \2, \1 \\in Z",
    ),
    (rf"^{_ALL}real(?: numbers?)? ([a-z])(?: such that \1| with \1)? ?{_BOUND}", r"\1 "),
    (rf"^{_ALL}(?:real )?([a-z]) except (?:for )?(?:\1 ?= ?)?", r"\1 \\ne "),
    (r"^(\d+) ?(?:\\mid|\|) ?([a-z])$", r"\2 = 0 mod \1"),
    (rf"^{_ALL}([a-z]) (?:is |must be )?(?:divisible by|a multiple of) (\d+)$", r"\1 = 0 mod \2"),
    (rf"^{_ALL}{_SIGN}multiples of (\d+)$", r"n = 0 mod \1"),
    *(
        idiom
        for word, remainder in _REMAINDERS.items()
        for idiom in (
            (
                rf"\b{_ALL}([a-z]) (?:is |must be )?(?:an? )?{_SIGN}{word}\b{_NUMBERS}",
                rf"\1 = {remainder} mod 2",
            ),
            (rf"\b{_ALL}{_SIGN}{word}{_NUMBERS} ([b-z])\b", rf"\1 = {remainder} mod 2"),
            (rf"^{_ALL}{_SIGN}{word} {_SIGN}(?:integers|numbers)$", rf"n = {remainder} mod 2"),
        )
    ),
    (
        r"^(.+?),? \(?(?:and|with|up to) (?:all )?(?:its |their )?permutations?(?: thereof)?\)?$",
        r"permutations\\{\1\\}",
    ),
    (rf"^{_ALL}[Pp]ermutations? of (.+)", r"permutations\\{\1\\}"),
]
_COMPILED = [(re.compile(pattern), notation) for pattern, notation in _IDIOMS]


def replace_idioms(text: str) -> str:
    if len(text) > _MAX_LENGTH or not _KEY_WORD.search(text):
        return text
    plain = changed = _LAYOUT.sub(" ", _TEXT.sub(r" \1 ", text)).strip(" .")
    for pattern, notation in _COMPILED:
        changed = pattern.sub(notation, changed)
    return text if changed == plain else changed
