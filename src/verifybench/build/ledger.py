"""Every result that a workspace was ever given, kept under what was asked.

Stage files come and go with the settings. The ledger only grows, so nothing is paid for twice.
"""

import hashlib
import sqlite3
from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager, suppress
from pathlib import Path
from typing import Any, Generic, cast

import msgspec

from verifybench.build.database import database
from verifybench.build.task import Task, Value
from verifybench.core.digest import digest_of
from verifybench.core.failure import Failure
from verifybench.core.files import writing_to
from verifybench.core.row import Row
from verifybench.runs.job import Result
from verifybench.runs.journal import Journal
from verifybench.runs.runner import Runner

LEDGER_FILE = "results.sqlite"
_PENDING_ROWS = "pending-rows.jsonl"
_PENDING_RESULTS = "pending-results.jsonl"

# `pending` says which key each line of the pending rows' file answers.
_SCHEMA = """
    CREATE TABLE IF NOT EXISTS results (key BLOB UNIQUE, failed INTEGER, result BLOB);
    CREATE TABLE IF NOT EXISTS pending (line INTEGER PRIMARY KEY, key BLOB);
"""
_KEEP = """
    INSERT INTO results SELECT key, ?, ? FROM pending WHERE line = ?
    ON CONFLICT (key) DO UPDATE SET failed = excluded.failed, result = excluded.result WHERE failed
"""
_encode = msgspec.json.Encoder().encode


def open_ledger(folder: Path) -> AbstractContextManager[sqlite3.Connection]:
    return database(folder / LEDGER_FILE, _SCHEMA)


class Results(Generic[Value]):
    """What the ledger holds for one task."""

    def __init__(self, db: sqlite3.Connection, task: Task[Value]) -> None:
        self._db = db
        self._asked = task.asked
        self._identity = digest_of([task.activity, task.identity()]).encode()
        self._decode = msgspec.json.Decoder(Result[task.value_type]).decode  # type: ignore[name-defined]

    def key(self, row: Row) -> bytes:
        return hashlib.sha256(self._identity + _encode(self._asked(row))).digest()[:16]

    def has_value(self, key: bytes) -> bool:
        query = "SELECT 1 FROM results WHERE key = ? AND NOT failed"
        return self._db.execute(query, (key,)).fetchone() is not None

    def __getitem__(self, row: Row) -> Value | Failure:
        query = "SELECT result FROM results WHERE key = ?"
        result = self._decode(self._db.execute(query, (self.key(row),)).fetchone()[0])
        return result.failure or cast(Value, result.value)


class Ledger:
    """The runner appends results to a journal as they come. The ledger takes them from there."""

    def __init__(self, db: sqlite3.Connection, folder: Path, runner: Runner) -> None:
        self._db = db
        self._runner = runner
        self._rows = folder / _PENDING_ROWS
        self._journal = folder / _PENDING_RESULTS
        self._take_in_journal()

    def run(self, task: Task[Value], rows: Iterable[Row]) -> Callable[[Row], Value | Failure]:
        results = Results(self._db, task)
        count = 0
        with writing_to(self._rows), self._rows.open("wb") as file, self._db:
            self._db.execute("DELETE FROM pending")
            for row in rows:
                if not results.has_value(key := results.key(row)):
                    self._db.execute("INSERT INTO pending VALUES (?, ?)", (count, key))
                    file.write(_encode(task.asked(row)) + b"\n")
                    count += 1
        try:
            journal = Journal(self._journal, task.value_type, count)
            self._runner.run(task, self._rows, journal, f"{task.activity}: {task.name}")
        finally:
            self._take_in_journal()
        return results.__getitem__

    def _take_in_journal(self) -> None:
        """Keep what the runner wrote, in this build or in one that was killed."""
        if self._journal.exists():
            decode = msgspec.json.Decoder(Result[Any]).decode
            with self._journal.open("rb") as file, self._db:
                for line in file:
                    with suppress(msgspec.DecodeError):  # A torn line counts as never written.
                        result = decode(line)
                        self._db.execute(_KEEP, (result.failure is not None, line, result.row))
            self._journal.unlink()
        self._rows.unlink(missing_ok=True)
