"""One formula as MathML that is safe to put in a page.

latex2mathml copies what it is given into attributes and text, and its own serialiser unescapes the
result. So only its tree is used, and is written out here through an allow-list.
"""

import html
import re
from collections.abc import Iterator
from functools import lru_cache
from xml.etree.ElementTree import Element

from latex2mathml.converter import convert_to_element
from markupsafe import Markup

from verifybench.core.text import printable

_MAX_DEPTH = 40
# Macros and \sideset can expand exponentially. The others hide some of their text from the reader.
_REFUSED = re.compile(
    r"\\(?:def|(?:re)?newcommand|newenvironment|DeclareMathOperator|sideset"
    r"|href|style|class|unicode|[hv]?phantom|[clr]lap|smash|rule)(?![a-zA-Z])"
)
# A reply in JSON doubles its backslashes, and writes a line break as \n.
_DOUBLED_COMMAND = re.compile(r"\\\\[a-zA-Z]{2}")
_SINGLE_COMMAND = re.compile(r"(?<!\\)\\(?!n)[a-zA-Z]{2}")
_REWRITES = (
    # A model that writes 50% means no comment.
    (re.compile(r"(?<!\\)%"), r"\\%"),
    (re.compile(r"\\(begin|end)\{align(?:ed)?\}"), r"\\\1{align*}"),
    (re.compile(r"\\(begin|end)\{gather(?:ed|\*)?\}"), r"\\\1{matrix}"),
)
_ELEMENTS = frozenset(
    {"math", "mrow", "mstyle", "mpadded", "menclose", "mspace", "mi", "mn", "mo", "mtext"}
    | {"mfrac", "msqrt", "mroot", "msub", "msup", "msubsup", "munder", "mover", "munderover"}
    | {"mtable", "mtr", "mtd"}
)
_WORD = re.compile(r"[a-z-]{1,30}")
_SMALL_LENGTH = re.compile(r"0|[0-3](\.[0-9]{1,4})?em")
_ATTRIBUTES = {
    **dict.fromkeys(("accent", "columnalign", "displaystyle", "mathvariant"), _WORD),
    **dict.fromkeys(("form", "movablelimits", "notation", "stretchy"), _WORD),
    **dict.fromkeys(("linethickness", "maxsize", "minsize", "width"), _SMALL_LENGTH),
}
_CHARACTER_REFERENCE = re.compile(r"&#x[0-9A-Fa-f]{1,6};")
_OPERATOR = re.compile("[a-z]{2,}|[±·\u27f5-\u27ff\u2a00-\u2aff]")
"""Function names and signs that the library takes for variables, which get no space around them."""
_ESCAPED_SIGN = re.compile(r"\\([%$&#_\xa0])")


class _UnsafeError(Exception):
    pass


@lru_cache(maxsize=2048)
def to_mathml(latex: str, display: bool) -> Markup | None:
    """None where the formula can't be shown faithfully."""
    if _REFUSED.search(latex):
        return None
    if _DOUBLED_COMMAND.search(latex) and not _SINGLE_COMMAND.search(latex):
        latex = latex.replace("\\\\", "\\")
    for pattern, replacement in _REWRITES:
        latex = pattern.sub(replacement, latex)
    try:
        tree = convert_to_element(latex, display="block" if display else "inline")
        tree.attrib = {"displaystyle": "true"} if display else {}
        return Markup("".join(_written(tree, 0)))
    except Exception:
        # Bad LaTeX raises the library's errors, which share no base, and IndexError and the like.
        return None


def _written(element: Element, depth: int) -> Iterator[str]:
    if element.tag not in _ELEMENTS or depth > _MAX_DEPTH:
        raise _UnsafeError
    if element.tag == "mrow" and len(element) == 1:
        yield from _written(element[0], depth + 1)
        return
    text = _CHARACTER_REFERENCE.sub(lambda match: html.unescape(match[0]), element.text or "")
    if element.tag == "mi" and _OPERATOR.fullmatch(text):
        yield f'<mo lspace="0.17em" rspace="0.17em">{text}</mo>'
        return
    yield f"<{element.tag}"
    for name, value in element.attrib.items():
        if name in _ATTRIBUTES and _ATTRIBUTES[name].fullmatch(value):
            yield f' {name}="{value}"'
    yield ">"
    yield html.escape(printable(_ESCAPED_SIGN.sub(r"\1", text)), quote=False)
    for child in element:
        yield from _written(child, depth + 1)
    yield f"</{element.tag}>"
