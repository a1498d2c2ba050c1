"""What commands put out. Results go to standard output; notes and errors to standard error."""

import shlex
import sys
from collections.abc import Iterable, Sequence
from enum import IntEnum
from pathlib import Path

import msgspec

from verifybench.core.errors import ConfigError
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


def protect_inputs(inputs: Sequence[str | Path | None], outputs: Sequence[Path | None]) -> None:
    """Refuse to write a result over a file that the command reads."""
    read = {Path(path).resolve() for path in inputs if path}
    for path in outputs:
        if path and path.resolve() in read:
            raise ConfigError(f"{path} is an input of this command. Write to another file.")
