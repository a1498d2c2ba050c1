"""Scatter charts as inline SVG. leather draws the scales and axes; the stylesheet colours them."""

import math
from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal
from typing import Any, NamedTuple
from xml.etree.ElementTree import Element, SubElement, tostring

import leather
from markupsafe import Markup

from verifybench.analysis.statistics import Interval

_COLOURS = 8
_WIDTH, _HEIGHT = 480, 330
_VIEW_BOX = f"10 12 {_WIDTH - 10} {_HEIGHT - 36}"
"""Without most of the margin that leather leaves."""
_RADIUS = 9
_MOST_LABELS, _LONGEST_LABEL = 3, 18
_LETTER_WIDTH, _LINE_HEIGHT = 8, 16

_Place = tuple[float, float]


class Point(NamedTuple):
    name: str
    rank: int
    x: float
    y: float
    x_interval: Interval | None = None
    y_interval: Interval | None = None
    line: Sequence[_Place] = ()
    """Places to join with a line, and to mark with small rings."""


class Axis(NamedTuple):
    title: str
    format: Callable[[float], str]
    step: float
    """The axis begins and ends on a multiple of this."""
    has_tick: Callable[[float], bool] = lambda _: True
    includes: Sequence[float] = ()


class _Box(NamedTuple):
    left: float
    right: float
    middle: float

    def overlaps(self, other: "_Box") -> bool:
        is_level = abs(self.middle - other.middle) < _LINE_HEIGHT
        return is_level and self.left < other.right and other.left < self.right


def colour(rank: int) -> str:
    """The CSS class of the verifier at this place in the ranking."""
    return f"colour-{(rank - 1) % _COLOURS}"


def needs_legend(points: Sequence[Point]) -> bool:
    """Whether names would crowd the plot, so that the dots show only their ranks."""
    return len(points) > _MOST_LABELS or any(len(point.name) > _LONGEST_LABEL for point in points)


def scatter(points: Sequence[Point], x: Axis, y: Axis, description: str) -> Markup:
    chart = leather.Chart()
    places = [place for point in points for place in _places(point)]
    x_scale, x_axis = _scaled(x, [place[0] for place in places])
    y_scale, y_axis = _scaled(y, [place[1] for place in places])
    chart.set_x_scale(x_scale)
    chart.set_x_axis(x_axis)
    chart.set_y_scale(y_scale)
    chart.set_y_axis(y_axis)
    chart.add_series(leather.Series(places), _Marks(points))
    svg = Element("svg", {"aria-label": description}, viewBox=_VIEW_BOX, role="img")
    svg.append(chart.to_svg_group(_WIDTH, _HEIGHT))
    return Markup(tostring(svg, encoding="unicode"))


def _places(point: Point) -> Iterator[_Place]:
    yield point.x, point.y
    yield from point.line
    yield from ((x, point.y) for x in point.x_interval or ())
    yield from ((point.x, y) for y in point.y_interval or ())


def _scaled(axis: Axis, values: Sequence[float]) -> tuple[Any, Any]:
    # In decimals, so that the ends are round numbers and no value falls a hair outside them.
    step, exact = Decimal(str(axis.step)), [Decimal(value) for value in (*values, *axis.includes)]
    low, high = math.floor(min(exact) / step), math.ceil(max(exact) / step)
    scale = leather.Linear(low * step, max(high, low + 1) * step)
    ticks = [tick for tick in scale.ticks() if axis.has_tick(float(tick))]
    return scale, leather.Axis(ticks, lambda tick, *_: axis.format(float(tick)), axis.title)


class _Marks(leather.Shape):  # type: ignore[misc]
    """Numbered dots with their intervals, each named where there is room."""

    def __init__(self, points: Sequence[Point]) -> None:
        self._points = points

    def validate_series(self, series: object) -> None:
        pass

    def to_svg(
        self, width: float, height: float, x_scale: Any, y_scale: Any, *_: object
    ) -> Element:
        def drawn(place: _Place) -> _Place:
            x, y = x_scale.project(place[0], 0, width), y_scale.project(place[1], height, 0)
            return round(float(x), 1), round(float(y), 1)

        centres = [drawn((point.x, point.y)) for point in self._points]
        taken = [_Box(x - _RADIUS, x + _RADIUS, y) for x, y in centres]
        is_named = not needs_legend(self._points)
        lines, dots = Element("g"), Element("g")
        for point, (x, y) in zip(self._points, centres, strict=True):
            coloured = {"class": colour(point.rank)}
            _draw_lines(SubElement(lines, "g", coloured), point, drawn)
            dot = Element("g", coloured)
            dots.insert(0, dot)  # The leader is drawn last, on top.
            SubElement(dot, "title").text = point.name
            _add(dot, "circle", "dot", cx=x, cy=y, r=_RADIUS)
            _add(dot, "text", "rank", x=x, y=y).text = str(point.rank)
            length = len(point.name) * _LETTER_WIDTH
            if is_named and (box := _free_box(x, y, length, taken, width, height)):
                taken.append(box)
                anchor, edge = ("start", box.left) if box.left > x else ("end", box.right)
                _add(dot, "text", f"name {anchor}", x=edge, y=box.middle).text = point.name
        lines.append(dots)
        return lines


def _draw_lines(group: Element, point: Point, drawn: Callable[[_Place], _Place]) -> None:
    for style, places in (
        ("whisker", [(x, point.y) for x in point.x_interval or ()]),
        ("whisker", [(point.x, y) for y in point.y_interval or ()]),
        ("path", point.line),
    ):
        if places:
            _add(
                group, "polyline", style, points=" ".join("{},{}".format(*drawn(p)) for p in places)
            )
    for x, y in map(drawn, point.line):
        _add(group, "circle", "ring", cx=x, cy=y, r=4)


def _free_box(
    x: float, y: float, length: float, taken: Sequence[_Box], width: float, height: float
) -> _Box | None:
    """A place for a label beside its dot, inside the plot and clear of what is drawn."""
    gap = _RADIUS + 2
    boxes = (
        _Box(left, left + length, y + rise)
        for rise in (-gap, gap, 0)
        for left in (x + gap, x - gap - length)
    )
    inside = (box for box in boxes if box.left > 0 and box.right < width and box.middle < height)
    return next((box for box in inside if not any(map(box.overlaps, taken))), None)


def _add(parent: Element, tag: str, style: str, **attributes: object) -> Element:
    texts = {name: str(value) for name, value in attributes.items()}
    return SubElement(parent, tag, {"class": style} | texts)
