"""Notation with a rarer second meaning, which is tried when the first does not agree."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_ANYTHING = ""
_NOTHING = "(?!)"
_SCALES = "dozen|thousand|million|billion"


class _Habit(NamedTuple):
    written: str
    meant: str
    doubt: str
    """What to say if the answers then agree; empty if there is no doubt."""
    other_has: str = _ANYTHING
    other_lacks: str = _NOTHING
    question_has: str = _ANYTHING
    question_lacks: str = _NOTHING


_HABITS = (
    _Habit(
        r"^([^,]*\d),(?!\d{3}\b)(\d[^,]*)$",
        r"\1.\2",
        "a comma was read as a decimal point",
        other_lacks=",",
        question_lacks=r"\ball\b|solutions|roots|values",
    ),
    _Habit(
        r"\[([^\[\],]+)\]",
        r"\\lfloor \1 \\rfloor ",
        "square brackets were read as rounding down",
        other_has="floor|⌊",
    ),
    _Habit(
        r"\\begin\{(?:array\}\{\w|pmatrix)\}([^&\\]+)\\\\([^&\\]+)\\end\{\w+\}",
        r"\\binom{\1}{\2}",
        "a column was read as a binomial coefficient",
        other_lacks=r"\\begin|,",
        question_lacks="vector|matrix",
    ),
    _Habit(
        r"[AP]_\{?(\w+)\}?\^\{?(\w+)\}?",
        r" nPr(\1,\2)",
        "a symbol was read as a count of arrangements",
        other_lacks="[AP]_",
    ),
    _Habit(r"\\(?:mathbf|boldsymbol|bm)(?![a-z])", r"\\vec", "", other_has=r"\\vec|arrow|\\hat"),
    _Habit(
        r"^([^i]*(?<![A-Za-z\\]))[jI](?![A-Za-z])([^i]*)$",
        r"\1 i \2",
        "a letter was read as the imaginary unit",
        other_lacks="[jI]",
    ),
    _Habit(
        r"(?<=\d)(?:\^\{?\\circ\}?|°)(?=\s*[-+])",
        "",
        "only one has degree signs",
        other_lacks=r"circ|°|pi|π|sin|cos|tan",
    ),
    _Habit(
        rf"(?:{_SCALES})s?",
        "",
        "",
        other_lacks=_SCALES,
        question_has=rf"(?:in|many) (?:{_SCALES})",
    ),
)
_WRITTEN = [re.compile(habit.written) for habit in _HABITS]
_MAX_LENGTH = 400


def second_readings(expected: str, given: str, question: str) -> Iterator[tuple[str, str, str]]:
    """Both answers with one of them respelled, and what is doubtful about that."""
    for text, other in ((expected, given), (given, expected)):
        if len(text) > _MAX_LENGTH:
            continue
        for written, habit in zip(_WRITTEN, _HABITS, strict=True):
            if written.search(text) and _applies(habit, other, question):
                respelled = written.sub(habit.meant, text)
                pair = (respelled, other) if text is expected else (other, respelled)
                yield *pair, habit.doubt


def _applies(habit: _Habit, other: str, question: str) -> bool:
    return bool(
        re.search(habit.other_has, other)
        and re.search(habit.question_has, question)
        and not re.search(habit.other_lacks, other)
        and not re.search(habit.question_lacks, question)
    )
