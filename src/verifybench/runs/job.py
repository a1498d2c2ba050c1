"""A piece of work that the runner maps over the lines of a JSON Lines file."""

import json
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, Generic, NamedTuple, TypeVar

import msgspec

from verifybench.core.clock import row_clock
from verifybench.core.errors import VerifyBenchError
from verifybench.core.failure import Cause, Failure, FailureError
from verifybench.core.files import BUFFER_BYTES

Item = TypeVar("Item")
Value = TypeVar("Value")


class Result(msgspec.Struct, Generic[Value], omit_defaults=True, gc=False):
    """One line of a journal: a value or a failure."""

    row: int
    """The item's line in the source file, from 0."""
    seconds: float
    value: Value | None = None
    failure: Failure | None = None


class Job(ABC, Generic[Item, Value]):
    """Picklable, and safe to call from `concurrency` threads at once."""

    item_type: type[Item]
    """What msgspec decodes each source line into."""

    concurrency: int | None = None
    """As `Verifier.concurrency`: a number of threads, or None to use processes."""

    @abstractmethod
    def __call__(self, item: Item) -> Value:
        """Raise `FailureError` to fail this item, or another `VerifyBenchError` to stop."""

    def start(self) -> None:
        """Pay start-up costs, so that no item is timed with them. Called again and again."""

    def close(self) -> None:
        """Release what `start` or the calls opened."""


class Batch(NamedTuple):
    """Some lines of a file. Workers read them for themselves, so no row crosses a pipe."""

    source: Path
    rows: list[int]
    offsets: list[int]

    def one_by_one(self) -> Iterator["Batch"]:
        for row, offset in zip(self.rows, self.offsets, strict=True):
            yield Batch(self.source, [row], [offset])


class Finished(NamedTuple):
    """A batch's results, as journal lines."""

    lines: bytes
    rows: int
    failures: int


def run_batch(job: Job[Any, Any], batch: Batch) -> Finished:
    decode = msgspec.json.Decoder(job.item_type).decode
    results = []
    with batch.source.open("rb", buffering=BUFFER_BYTES if batch.rows[1:] else -1) as file:
        for row, offset in zip(batch.rows, batch.offsets, strict=True):
            file.seek(offset)
            results.append(_attempt(job, row, decode(file.readline())))
    failures = sum(result.failure is not None for result in results)
    return Finished(_encode(results), len(results), failures)


def _attempt(job: Job[Item, Value], row: int, item: Item) -> Result[Value]:
    value = failure = None
    started = row_clock()
    try:
        value = job(item)
    except FailureError as error:
        failure = error.failure
    except VerifyBenchError:
        raise
    except Exception as error:
        failure = Failure(Cause.EXCEPTION, f"{type(error).__name__}: {error}")
    return Result(row, round(row_clock() - started, 7), value, failure)


def _encode(results: Iterable[Result[Any]]) -> bytes:
    try:
        return msgspec.json.Encoder().encode_lines(results)
    except UnicodeEncodeError:
        # A model's reply can end in half a surrogate pair, which UTF-8 can't hold.
        lines = (json.dumps(msgspec.to_builtins(result), ensure_ascii=False) for result in results)
        return "".join(line + "\n" for line in lines).encode(errors="replace")
