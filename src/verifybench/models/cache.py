"""Replies in SQLite, under the hash of their request. Any number of processes may share it."""

import sqlite3
import threading
import weakref
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import msgspec
from filelock import FileLock

from verifybench.core.errors import StoreError
from verifybench.models.reply import Reply
from verifybench.models.settings import CACHE_VARIABLE

CACHE_FILE = "replies.sqlite"
_FORMAT_VERSION = 1
_BUSY_SECONDS = 60


class ReplyCache:
    def __init__(self, folder: Path) -> None:
        self._path = folder / CACHE_FILE
        self._lock = threading.Lock()
        with self._in_use():
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            # SQLite does not wait for other processes while it changes its journal mode.
            with FileLock(folder / f"{CACHE_FILE}.lock"):
                self._database = sqlite3.connect(
                    self._path, timeout=_BUSY_SECONDS, isolation_level=None, check_same_thread=False
                )
                weakref.finalize(self, self._database.close).atexit = False
                self._prepare()

    def get(self, key: str) -> Reply | None:
        with self._in_use():
            query = "SELECT reply FROM replies WHERE key = ?"
            rows = self._database.execute(query, [key]).fetchall()
            return msgspec.json.decode(rows[0][0], type=Reply) if rows else None

    def put(self, key: str, reply: Reply) -> None:
        text = msgspec.json.encode(reply).decode()
        with self._in_use():
            self._database.execute("INSERT OR REPLACE INTO replies VALUES (?, ?)", [key, text])

    def _prepare(self) -> None:
        (version,) = self._database.execute("PRAGMA user_version").fetchone()
        if version > _FORMAT_VERSION:
            raise StoreError(
                f"The reply cache {self._path} was written by a newer verifybench. "
                f"Upgrade, or set ${CACHE_VARIABLE} to another folder."
            )
        self._database.executescript(f"""
            PRAGMA journal_mode = WAL;
            PRAGMA synchronous = NORMAL;
            CREATE TABLE IF NOT EXISTS replies (key TEXT PRIMARY KEY, reply TEXT NOT NULL);
            PRAGMA user_version = {_FORMAT_VERSION};
        """)

    @contextmanager
    def _in_use(self) -> Iterator[None]:
        try:
            with self._lock:
                yield
        except (sqlite3.Error, OSError, msgspec.DecodeError) as error:
            raise StoreError(
                f"Can't use the reply cache {self._path}: {error}. "
                f"Delete it if it is damaged, or set ${CACHE_VARIABLE} to another folder."
            ) from error
