"""Finding the formulas in prose, in time that grows with its length."""

import re
from collections.abc import Iterator
from typing import NamedTuple

MAX_FORMULA_LENGTH = 2000

# The doubled forms are what replies in JSON hold.
_DELIMITERS = {"$$": "$$", r"\[": r"\]", r"\(": r"\)", r"\\[": r"\\]", r"\\(": r"\\)"}
_OPENER = re.compile(
    r"(?P<delimiter>\$\$|\\\\?[\[(])"
    r"|\\[\\$]"  # Escapes, matched only to be stepped over.
    r"|(?P<dollar>\$)"
    r"|\\begin\{(?P<environment>[a-zA-Z]{0,10}matrix|align(?:ed)?|array|cases|equation|gather)\*?\}"
    r"|(?P<command>\\(?:boxed|[dt]?frac|sqrt|text)\{)"
)
_INLINE = re.compile(r"\$((?:[^$\\\n]|\\.)++)\$(?![0-9])")
_TEX_SIGN = re.compile(r"[\\^_{]")
_WORDS = re.compile(r"\b[a-z]{3,},? [a-z]{3,}\b")
_PRICE_AND_WORD = re.compile(r" ?[0-9.,]+ +[a-z]{2,} ")
_COMMAND = re.compile(r"\\(?:text[a-z]*|mathrm|mbox|begin|end) ?\{[^{}]*\}|\\[a-zA-Z]+|\\\$")
_NOT_BARE = re.compile(r"[a-zA-Z]{3}|[$`*\n]|(?<!\\)\\[\[(]|[^\x00-\x7f]{2}")
_BRACE = re.compile(r"\\.|[{}]")


class Formula(NamedTuple):
    """`text[start:end]` is the formula with its delimiters."""

    start: int
    end: int
    latex: str
    display: bool = False


def find_formulas(text: str) -> Iterator[Formula]:
    if _is_bare_formula(text):
        yield Formula(0, len(text), text)
        return
    group_ends = _group_ends(text)
    position = 0
    while opener := _OPENER.search(text, position):
        formula = _formula_at(opener, group_ends)
        if formula is None:
            position = opener.end()
        elif _WORDS.search(_COMMAND.sub("#", formula.latex)):
            # As maths, words would lose their spaces. A stray dollar's partner may open a formula.
            position = opener.end() if opener[0].startswith("$") else formula.end
        else:
            position = formula.end
            yield formula


def _formula_at(opener: re.Match[str], group_ends: dict[int, int]) -> Formula | None:
    text, (start, inside) = opener.string, opener.span()
    limit = start + MAX_FORMULA_LENGTH
    match opener.lastgroup:
        case "delimiter":
            closer = _DELIMITERS[opener[0]]
            if (stop := text.find(closer, inside, limit)) >= 0:
                return Formula(start, stop + len(closer), text[inside:stop], ")" not in closer)
        case "dollar":
            if (inline := _INLINE.match(text, start, limit)) and _is_maths(inline[1]):
                return Formula(start, inline.end(), inline[1])
        case "environment":
            closer = opener[0].replace("begin", "end", 1)
            if (stop := text.find(closer, inside, limit)) >= 0:
                end = stop + len(closer)
                return Formula(start, end, text[start:end], "matrix" not in closer)
        case "command":
            if first_end := group_ends.get(inside - 1):
                end = group_ends.get(first_end, first_end)  # A fraction has a second group.
                return Formula(start, end, text[start:end]) if end <= limit else None
    return None


def _is_bare_formula(text: str) -> bool:
    """A reference is often LaTeX from end to end, with no delimiters."""
    if len(text) > MAX_FORMULA_LENGTH:
        return False
    rest, commands = _COMMAND.subn(" ", text)
    return bool(commands or "^" in rest) and not _NOT_BARE.search(rest)


def _is_maths(between_dollars: str) -> bool:
    """Tell a formula from what stands between two prices."""
    if _TEX_SIGN.search(between_dollars):
        return True
    evenly_padded = between_dollars[0].isspace() == between_dollars[-1].isspace()
    return evenly_padded and not _PRICE_AND_WORD.match(between_dollars)


def _group_ends(text: str) -> dict[int, int]:
    """For the position of each opening brace, the position just past its partner."""
    ends, opened = {}, []
    for brace in _BRACE.finditer(text):
        if brace[0] == "{":
            opened.append(brace.start())
        elif brace[0] == "}" and opened:
            ends[opened.pop()] = brace.end()
    return ends
