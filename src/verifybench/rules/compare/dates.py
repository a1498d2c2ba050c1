"""Compare calendar dates and clock times, however they are written."""

import re
from typing import NamedTuple

from verifybench.rules import words
from verifybench.rules.compare.comparison import Comparison
from verifybench.rules.compare.outcomes import HEDGED, agree, differ
from verifybench.rules.markup import plain, trimmed
from verifybench.rules.question import Question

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
_CLOCK = r"""
    (?: (?P<lead> half\ past | (?:a\ )?quarter\ (?:past|to) )\ )?
    (?<![\w:.]) (?P<hour> \d\d? | (?(lead) [a-z]{3,6} | (?:noon|midday|midnight) ) )
    (?: \{?[:.]\}? (?P<minute>\d\d) (?!\d) )? (?P<sharp> \ o['’]clock )?
    (?: \ ? (?P<half> [ap]\.?m\b\.? | in\ the\ (?:morning|afternoon|evening) ) )?
"""
_TIME = re.compile(_CLOCK, re.VERBOSE | re.IGNORECASE)
_BETWEEN_TIMES = re.compile(r"(?i)at|from|between|to|and|until|[-–\s]")
_NAMED_HOURS = {"noon": 12, "midday": 12, "midnight": 0}
_LEADS = {"half past": 30, "quarter past": 15, "quarter to": -15}

_REFERENCE_POINT = re.compile(r" (?:after|before|than|next to) (?:(?! is | was | will |[:;] ).)*+")
_WORDS = re.compile(r"\b(?!and)[a-z]{3}")
_DENIAL = re.compile(r"\bnot\b|n't")

Date = tuple[int | None, int, int | None]
"""Year, month and day."""


def compare_dates(expected: str, given: str, question: Question) -> Comparison:
    """Compare dates or times. In "noon, an hour after 11", the second only explains the first."""
    expected, given = trimmed(plain(expected)), _REFERENCE_POINT.sub("", given)
    dates, times = dates_in(given), times_in(given)
    if wanted := dates_in(expected):
        count = len(set(dates))
        same = bool(dates) and _covers(dates[-1], wanted[0])
        clear = count == 1
    else:
        span = times_in(expected)
        count = len(set(times)) - len(span) + 1
        same = len(times) >= len(span) and all(map(Time.agrees, span, times[-len(span) :]))
        clear = count == 1 and (not same or span == times[-len(span) :])
    if count > 1 and (" or " in given or not _WORDS.search(given)):
        return HEDGED
    if same and not _DENIAL.search(given):
        return agree("the same date or time", clear)
    return differ("another date or time", clear)


def is_date(text: str) -> bool:
    found = next(filter(None, (form.fullmatch(text) for form in _FORMS)), None)
    return found is not None and _date(found) is not None


def dates_in(text: str) -> list[Date]:
    found = []
    for form in _FORMS:
        found += [date for match in form.finditer(text) if (date := _date(match))]
        text = form.sub(" ", text)
    return found


def _covers(given: Date, expected: Date) -> bool:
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


class Time(NamedTuple):
    minutes: int
    """Since midnight."""
    is_settled: bool
    """False for a bare "3:30", which may be in either half of the day."""

    def agrees(self, other: "Time") -> bool:
        day = 24 * 60 if self.is_settled and other.is_settled else 12 * 60
        return (self.minutes - other.minutes) % day == 0


def is_time(text: str, asked: bool = False) -> bool:
    """Whether it is only a time or a span of time. A bare "3:30" is one if a time is asked for."""
    times = times_in(text) if len(text) < 40 else []
    if not times or _BETWEEN_TIMES.sub("", _TIME.sub("", text)):
        return False
    return asked or any(map(str.isalpha, _BETWEEN_TIMES.sub("", text)))


def times_in(text: str) -> list[Time]:
    return [time for found in _TIME.finditer(text) if (time := _time(found))]


def _time(found: re.Match[str]) -> Time | None:
    name, half = words.stem(found["hour"]), (found["half"] or "").lower()
    if name in _NAMED_HOURS:
        return Time(60 * _NAMED_HOURS[name], True)
    if not name.isdecimal() or not (half or found["lead"] or found["sharp"] or ":" in found[0]):
        return None
    is_late = half.startswith(("p", "in the a", "in the e"))
    hour = int(name) % 12 + 12 * is_late if half and int(name) <= 12 else int(name)
    lead = (found["lead"] or "").lower().removeprefix("a ")
    minute = int(found["minute"] or 0) + _LEADS.get(lead, 0)
    return Time(60 * hour + minute, bool(half) or hour > 12 or name[0] == "0")
