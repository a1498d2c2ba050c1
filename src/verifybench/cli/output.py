"""What commands print. Results go to standard output; notes and errors to standard error."""

import shlex
import sys
from collections.abc import Iterable
from enum import IntEnum

import msgspec

from verifybench.core.text import printable


class Exit(IntEnum):
    OK = 0
    NO = 1
    """The command worked, and its answer is no: a rejection, or a hack that got through."""
    ERROR = 2


def say(text: str) -> None:
    print(printable(text))


def note(text: str) -> None:
    sys.stdout.flush()
    print(printable(text), file=sys.stderr)


def print_json(value: object) -> None:
    sys.stdout.buffer.write(msgspec.json.format(msgspec.json.encode(value)) + b"\n")


def report_hint(runs: Iterable[str]) -> str:
    return f"\nTo browse the misses: verifybench report {shlex.join(runs)} -o report.html"
