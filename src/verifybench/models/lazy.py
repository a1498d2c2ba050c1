"""Connections and weights, which are opened on first need and belong to one process."""

import os
import threading
from collections.abc import Callable
from typing import Any, Generic, TypeVar

Value = TypeVar("Value")


class Lazy(Generic[Value]):
    """A pickled copy starts unopened, and so does a forked one."""

    def __init__(self, open_value: Callable[[], Value]) -> None:
        self._open_value = open_value
        self._lock = threading.Lock()
        self._values: dict[int, Value] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self._open_value,)

    def get(self) -> Value:
        process = os.getpid()
        with self._lock:
            if process not in self._values:
                self._values[process] = self._open_value()
            return self._values[process]

    def drop(self) -> None:
        """Let go of the value. Calls that are still using it finish undisturbed."""
        self._values.pop(os.getpid(), None)
