"""The clock that times a row. It stands still for start-up and queues, which vary with the run."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager


class _Pauses(threading.local):
    seconds = 0.0


_pauses = _Pauses()


def row_clock() -> float:
    """Seconds from an arbitrary start, less those that this thread spent off the clock."""
    return time.perf_counter() - _pauses.seconds


@contextmanager
def off_the_clock() -> Iterator[None]:
    stopped_at = row_clock()
    try:
        yield
    finally:
        _pauses.seconds = time.perf_counter() - stopped_at
