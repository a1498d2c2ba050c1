"""Putting rows in the queue, without keeping the people who are labelling from the store."""

import time
from collections.abc import Iterable

import msgspec

from verifybench.annotate.database import Database
from verifybench.annotate.labels import task_id
from verifybench.core.row import Row

_ROWS_A_STEP = 200
_TURN_SECONDS = 0.5
# Longer than the 0.1 s that SQLite sleeps between tries for a lock, so whoever waits gets it.
_PAUSE_SECONDS = 0.12

_STEP = "FROM incoming WHERE id > ?1 AND id <= ?2"
_STEP_END = "SELECT max(id) FROM (SELECT id FROM incoming WHERE id > ? ORDER BY id LIMIT ?)"
_QUEUE = f"""
    INSERT INTO tasks (id, queued) SELECT id, 1 {_STEP}
    ON CONFLICT (id) DO UPDATE SET queued = 1 WHERE NOT queued
"""
_KEEP_TEXT = f"""
    INSERT INTO contents SELECT id, row {_STEP}
    ON CONFLICT (task) DO UPDATE SET row = excluded.row WHERE row != excluded.row
"""
_DROP_OTHERS = """
    UPDATE tasks SET queued = 0 WHERE queued = 1 AND id NOT IN (SELECT id FROM incoming)
"""


def enqueue(database: Database, rows: Iterable[Row], replace: bool) -> int:
    """Return how many rows were not in the queue. With `replace`, all others leave it.

    Many rows go in over several transactions. After a kill, the same call adds the rest.
    """
    _gather(database, rows)
    added, done = 0, ""
    while True:
        with database.transaction():
            deadline = time.monotonic() + _TURN_SECONDS
            while end := database.run(_STEP_END, done, _ROWS_A_STEP)[0][0]:
                database.run(_QUEUE, done, end)
                added += int(database.run("SELECT changes()")[0][0])
                database.run(_KEEP_TEXT, done, end)
                done = end
                if time.monotonic() >= deadline:
                    break
            else:
                if replace:
                    database.run(_DROP_OTHERS)
                return added
        time.sleep(_PAUSE_SECONDS)


def _gather(database: Database, rows: Iterable[Row]) -> None:
    """Rows may come slowly, or fail midway. A temporary table takes no lock on the store."""
    database.run("DROP TABLE IF EXISTS temp.incoming")
    database.run("CREATE TEMP TABLE incoming (id TEXT PRIMARY KEY, row TEXT)")
    with database.transaction("DEFERRED"):
        database.run_many(
            "INSERT OR IGNORE INTO incoming VALUES (?, ?)",
            ((task_id(row), msgspec.json.encode(row).decode()) for row in rows),
        )
