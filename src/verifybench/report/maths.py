"""Model text as HTML, with its maths rendered. The report and the annotation page share this."""

from collections.abc import Iterator, Sequence

from markupsafe import Markup, escape

from verifybench.core.text import printable
from verifybench.report.formulas import find_formulas
from verifybench.report.mathml import to_mathml

MAX_RENDERED_LENGTH = 100_000
"""Before its last so many characters, a text's formulas stay as they were written."""

Span = tuple[int, int]

_FORMULA = Markup('<span class="maths{}">{}<code hidden>{}</code></span>')
_MARK = Markup("<mark>{}</mark>")


def render_text(text: str, marks: Sequence[Span] = ()) -> Markup:
    """Escape `text`, and turn its formulas into MathML. Whatever fails stays text.

    Put the result in an element of class `text`, under `theme.css`. Each of `marks` is a range of
    `text` to highlight; a formula that it touches is highlighted whole.
    """
    pieces: list[Markup] = []
    position, offset = 0, max(0, len(text) - MAX_RENDERED_LENGTH)
    for formula in find_formulas(text[offset:]):
        if mathml := to_mathml(formula.latex, formula.display):
            start, end = formula.start + offset, formula.end + offset
            pieces += _prose(text, position, start, marks)
            drawn = _FORMULA.format(" display" * formula.display, mathml, plain(text[start:end]))
            is_marked = any(low < end and start < high for low, high in marks)
            pieces.append(_MARK.format(drawn) if is_marked else drawn)
            position = end
    pieces += _prose(text, position, len(text), marks)
    return Markup().join(pieces)


def plain(text: str) -> Markup:
    """Escape `text`, and spell out the characters that would hide or reorder it."""
    return escape(printable(text.replace("\r\n", "\n")))


def _prose(text: str, start: int, end: int, marks: Sequence[Span]) -> Iterator[Markup]:
    for low, high in sorted(marks):
        low, high = max(low, start), min(high, end)
        if low < high:
            yield plain(text[start:low])
            yield _MARK.format(plain(text[low:high]))
            start = high
    yield plain(text[start:end])
