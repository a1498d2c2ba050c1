"""The one runner: concurrency, progress and resuming for every command that maps over rows."""

from collections.abc import Generator, Iterator
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from verifybench.core.workers import usable_cores
from verifybench.runs import local
from verifybench.runs.job import Batch, Finished, Job, Value
from verifybench.runs.journal import Journal
from verifybench.runs.progress import progress_bar

_BATCH_ROWS = 1000
_BATCH_BYTES = 4_000_000
_ROWS_WORTH_PROCESSES = 5000
"""Fewer rows than this are done before worker processes would have started."""


@dataclass(frozen=True)
class Runner:
    workers: int | None = None
    """Processes for work that computes; all cores by default."""
    ray_address: str | None = None
    """A Ray cluster to use in place of this machine."""
    progress: bool = False

    def run(self, job: Job[Any, Value], source: Path, journal: Journal[Value], title: str) -> int:
        """Do `job` on each line of `source` that has no value in `journal` yet.

        Results are written as they come. Returns how many rows failed.
        """
        done = journal.succeeded()
        pending = done.count(0)
        failures = 0
        if not pending:
            return failures
        with (
            journal.appending() as append,
            progress_bar(title, len(done), len(done) - pending, self.progress) as advance,
            closing(self._execute(job, source.resolve(), done, pending)) as batches,
        ):
            for finished in batches:
                append(finished.lines)
                failures += finished.failures
                advance(finished.rows, failures)
        return failures

    def _execute(
        self, job: Job[Any, Any], source: Path, done: bytearray, pending: int
    ) -> Generator[Finished, None, None]:
        if job.concurrency is not None:
            return local.in_threads(job, _batches(source, done, 1), min(job.concurrency, pending))
        batches = _batches(source, done, _BATCH_ROWS)
        workers = self.workers or usable_cores()
        if workers == 1 or pending < _ROWS_WORTH_PROCESSES:
            return local.in_this_thread(job, batches)
        return local.in_processes(job, batches, workers)


def _batches(source: Path, done: bytearray, size: int) -> Iterator[Batch]:
    batch = Batch(source, [], [])
    offset = 0
    with source.open("rb", buffering=1 << 20) as file:
        for row, (line, is_done) in enumerate(zip(file, done, strict=False)):
            if not is_done:
                batch.rows.append(row)
                batch.offsets.append(offset)
                if len(batch.rows) == size or offset - batch.offsets[0] > _BATCH_BYTES:
                    yield batch
                    batch = Batch(source, [], [])
            offset += len(line)
    if batch.rows:
        yield batch
