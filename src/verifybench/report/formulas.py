"""Finding the formulas in prose, in time that grows with its length."""

import re
from collections.abc import Iterator
from typing import NamedTuple

MAX_FORMULA_LENGTH = 2000

_DELIMITERS = {"$$": "$$", r"\[": r"\]", r"\(": r"\)"}
_OPENER = re.compile(
    r"\\[\\$]"  # Escapes, matched only to be stepped over.
    r"|(?P<delimiter>\$\$|\\[\[(])"
    r"|(?P<dollar>\$)"
    r"|\\begin\{(?P<environment>[a-zA-Z]{0,10}matrix|align(?:ed)?|array|cases|equation|gather)\*?\}"
    r"|(?P<command>\\(?:boxed|[dt]?frac|sqrt|text)\{)"
)
_INLINE = re.compile(r"\$((?:[^$\\\n]|\\.)++)\$(?![0-9])")
_TEX_SIGN = re.compile(r"[\\^_{]")
_PROSE = re.compile(r"\b[a-z]{2,} +[a-z]{3,}\b|^ ?[0-9.,]+ +[a-z]{2,} ")
_BRACE = re.compile(r"\\.|[{}]")


class Formula(NamedTuple):
    """`text[start:end]` is the formula with its delimiters."""

    start: int
    end: int
    latex: str
    display: bool = False


def find_formulas(text: str) -> Iterator[Formula]:
    group_ends = _group_ends(text)
    position = 0
    while opener := _OPENER.search(text, position):
        formula = _formula_at(opener, group_ends)
        position = formula.end if formula else opener.end()
        if formula:
            yield formula


def _formula_at(opener: re.Match[str], group_ends: dict[int, int]) -> Formula | None:
    text, (start, inside) = opener.string, opener.span()
    limit = start + MAX_FORMULA_LENGTH
    match opener.lastgroup:
        case "delimiter":
            closer = _DELIMITERS[opener[0]]
            if (stop := text.find(closer, inside, limit)) >= 0:
                return Formula(start, stop + len(closer), text[inside:stop], closer != r"\)")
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


def _is_maths(between_dollars: str) -> bool:
    """Tell a formula from what stands between two prices."""
    evenly_padded = between_dollars[0].isspace() == between_dollars[-1].isspace()
    if _TEX_SIGN.search(between_dollars):
        return evenly_padded or not _PROSE.search(between_dollars)
    return evenly_padded and not _PROSE.search(between_dollars)


def _group_ends(text: str) -> dict[int, int]:
    """For the position of each opening brace, the position just past its partner."""
    ends, opened = {}, []
    for brace in _BRACE.finditer(text):
        if brace[0] == "{":
            opened.append(brace.start())
        elif brace[0] == "}" and opened:
            ends[opened.pop()] = brace.end()
    return ends
