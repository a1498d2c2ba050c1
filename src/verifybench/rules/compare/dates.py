"""Compare calendar dates and clock times, however they are written."""

import re

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = r"""(?P<month> jan(?:uary)? | feb(?:ruary)? | mar(?:ch)? | apr(?:il)? | may | june? | july?
    | aug(?:ust)? | sep(?:t|tember)? | oct(?:ober)? | nov(?:ember)? | dec(?:ember)? ) \b \.?"""
_DAY = r"(?P<day> \d\d? ) (?:st|nd|rd|th)? \b"
_YEAR = r"(?P<year> \d{4} ) \b"
_FORMS = [
    re.compile(rf"(?<![\w/.-]) {form}", re.VERBOSE | re.IGNORECASE)
    for form in (
        rf"{_DAY} \ (?:of\ )? {_MONTH} (?: ,?\ {_YEAR} )?",
        rf"{_MONTH} \ (?:the\ )? {_DAY} (?: ,?\ {_YEAR} )?",
        r"(?P<year>\d{4}) [-/年] (?P<month>\d\d?) [-/月] (?P<day>\d\d?) (?!\d)",
        rf"(?P<month>\d\d?) ([-/.]) (?P<day>\d\d?) \2 {_YEAR}",
        rf"{_MONTH} (?P<day>) ,?\ (?:of\ )? {_YEAR}",
    )
]
_TIME = re.compile(r"(?i)(?<![\d:])(\d\d?)(?:[:.](\d\d))? ?([ap])\.?m\b\.?")

Date = tuple[int | None, int, int | None]
"""Year, month and day."""


def is_date(text: str) -> bool:
    found = next(filter(None, (form.fullmatch(text) for form in _FORMS)), None)
    return found is not None and _date(found) is not None


def dates_in(text: str) -> list[Date]:
    found = []
    for form in _FORMS:
        found += [date for match in form.finditer(text) if (date := _date(match))]
        text = form.sub(" ", text)
    return found


def covers(given: Date, expected: Date) -> bool:
    """Whether the given date has all that the expected one states."""
    return all(wanted in (None, part) for part, wanted in zip(given, expected, strict=True))


def _date(found: re.Match[str]) -> Date | None:
    name = found["month"].lower()[:3]
    month = int(name) if name.isdecimal() else _MONTHS.index(name) + 1 if name in _MONTHS else 0
    day = int(found["day"]) if found["day"] else None
    if day and month > 12:
        month, day = day, month
    if not 1 <= month <= 12 or (day or 1) > 31:
        return None
    return int(found["year"]) if found["year"] else None, month, day


def is_time(text: str) -> bool:
    return _TIME.fullmatch(text) is not None


def on_24_hour_clock(text: str) -> str:
    """Rewrite "3 p.m." as "15:00"."""
    return _TIME.sub(
        lambda time: f"{int(time[1]) % 12 + 12 * (time[3] in 'pP')}:{time[2] or '00'}", text
    )
