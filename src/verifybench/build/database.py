"""SQLite files, in which a build keeps whatever would not fit in memory."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from verifybench.core.errors import StoreError


@contextmanager
def database(path: Path, schema: str) -> Iterator[sqlite3.Connection]:
    try:
        with closing(sqlite3.connect(path)) as connection:
            connection.executescript(schema)
            yield connection
    except sqlite3.Error as error:
        raise StoreError(f"Can't use {path}: {error}.") from error


@contextmanager
def scratch_database(folder: Path, schema: str) -> Iterator[sqlite3.Connection]:
    """A database that lasts for one stage, and so need not survive a crash."""
    path = folder / "scratch.sqlite"
    path.unlink(missing_ok=True)
    try:
        with database(path, f"PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; {schema}") as db:
            yield db
    finally:
        path.unlink(missing_ok=True)
