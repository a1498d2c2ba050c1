"""A spreadsheet's cell as the text that it shows."""

import re
from datetime import date, datetime, time, timedelta
from decimal import ROUND_HALF_UP, Decimal, localcontext
from fractions import Fraction
from typing import Any

from verifybench.data.plain import Damaged, plain

_LONGEST_CELL = 32_767
_DIGITS_KEPT = 15
_AS_TEXT = "Format the column as Text and enter it again."

_ESCAPED = re.compile(r"_x([0-9A-Fa-f]{4})_")
_LITERAL = re.compile(r'"([^"]*)"|\\(.)|\[\$([^\]-]*)[^\]]*\]|\[[^\]]*\]|[_*].')
_DIGITS = re.compile(
    r"(?P<whole>[#0,]*[#0])(?:\.(?P<fixed>0*)(?P<optional>#*))?(?P<power>E[+-]0+)?"
)
_FRACTION = re.compile(r"(?P<mixed>[#0] +)?[?#0]+/(?P<denominator>[?#]+|\d+)")


def cell_text(cell: Any) -> str:
    value = cell.value
    if value is None:
        return ""
    if cell.data_type == "e":
        return Damaged(value, f"The cell shows the error {value}. {_AS_TEXT}")
    if isinstance(value, str):
        if len(value) == _LONGEST_CELL:
            return Damaged(
                value,
                f"The text was cut off at the {_LONGEST_CELL:,} characters that a cell can hold. "
                "Use JSONL or CSV.",
            )
        text: str = plain(_ESCAPED.sub(lambda match: chr(int(match[1], 16)), value))
        return text
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float):
        return _number(value, cell.number_format or "")
    return _moment(value, _LITERAL.sub("", cell.number_format).lower())


def _number(value: float, layout: str) -> str:
    number = Decimal(f"{value:.{_DIGITS_KEPT}g}")
    # Its last kept digit may be a zero that normalising drops.
    if number.adjusted() >= _DIGITS_KEPT and len(number.as_tuple().digits) >= _DIGITS_KEPT - 1:
        return Damaged(
            str(number),
            f"A spreadsheet keeps {_DIGITS_KEPT} digits, so {number} has lost some. {_AS_TEXT}",
        )
    layout = layout.partition(";")[0]
    # Blanking the literals keeps each position, and hides the digits inside them.
    codes = _LITERAL.sub(lambda match: " " * len(match[0]), layout)
    if "%" in codes:
        number = number.scaleb(2)
    if match := _FRACTION.search(codes):
        digits = _fraction(abs(number), match)
    elif match := _DIGITS.search(codes):
        digits = _decimal(abs(number), match)
    else:
        return f"{number:f}" if abs(number.adjusted()) < _DIGITS_KEPT else str(number)
    before, after = (
        _LITERAL.sub(lambda literal: "".join(filter(None, literal.groups())), part)
        for part in (layout[: match.start()], layout[match.end() :])
    )
    return ("-" if number < 0 else "") + f"{before}{digits}{after}".strip()


def _decimal(number: Decimal, layout: re.Match[str]) -> str:
    fixed, optional = len(layout["fixed"] or ""), len(layout["optional"] or "")
    style = f"{',' if ',' in layout['whole'] else ''}.{fixed + optional}"
    with localcontext(rounding=ROUND_HALF_UP):
        digits, _, power = format(number, style + ("E" if layout["power"] else "f")).partition("E")
    whole, _, decimals = digits.partition(".")
    decimals = decimals.rstrip("0").ljust(fixed, "0")
    text = whole.zfill(layout["whole"].count("0")) + (decimals and f".{decimals}")
    return f"{text}E{int(power) if number else 0:+03}" if power else text


def _fraction(number: Decimal, layout: re.Match[str]) -> str:
    bottom = layout["denominator"]
    if bottom.isdigit():
        numerator, denominator = round(number * int(bottom)), int(bottom)
    else:
        nearest = Fraction(number).limit_denominator(10 ** len(bottom) - 1)
        numerator, denominator = nearest.as_integer_ratio()
    whole, rest = divmod(numerator, denominator)
    if not rest:
        return str(whole)
    if whole and layout["mixed"]:
        return f"{whole} {rest}/{denominator}"
    return f"{numerator}/{denominator}"


def _moment(value: date | time | timedelta, layout: str) -> str:
    """Dates are given in ISO form, because how they show depends on the viewer's locale."""
    if isinstance(value, timedelta):
        return _clock(round(value.total_seconds()), layout)
    if isinstance(value, time):
        return _clock(value.hour * 3600 + value.minute * 60 + value.second, layout)
    day = f"{value:%Y-%m-%d}"
    if not ("y" in layout and "d" in layout):
        return Damaged(
            day, f"A value such as 1/2 or 3-4 was turned into the date {day}. {_AS_TEXT}"
        )
    if isinstance(value, datetime) and value.time() != time():
        return value.isoformat(" ", "seconds")
    return day


def _clock(seconds: int, layout: str) -> str:
    hours, minutes = divmod(seconds // 60, 60)
    half_day = ""
    if "am/pm" in layout:
        hours, half_day = (hours - 1) % 12 + 1, " AM" if hours < 12 else " PM"
    text = f"{hours:0{max(layout.count('h'), 1)}}:{minutes:02}"
    return text + (f":{seconds % 60:02}" if "s" in layout else "") + half_day
