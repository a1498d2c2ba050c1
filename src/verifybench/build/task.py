"""Work that a model or a verifier does on rows: typing, generating and judging."""

from abc import abstractmethod
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple, Protocol, TypeVar

from verifybench.core.failure import Failure
from verifybench.core.row import Row
from verifybench.core.verdict import Usage
from verifybench.models import ChatModel
from verifybench.runs.job import Job


class _Priced(Protocol):
    @property
    def usage(self) -> Usage | None: ...


Value = TypeVar("Value", bound=_Priced)


class Call(NamedTuple):
    """A request that a row may need, as a dry run counts it."""

    model: ChatModel
    prompt_length: int
    """In characters."""
    reply_tokens: int
    """A usual length."""


class Task(Job[Row, Value]):
    item_type = Row
    value_type: type[Value]
    name: str
    """The model or verifier that does it."""
    activity: str

    @abstractmethod
    def identity(self) -> object:
        """All that can change a result, apart from the row."""

    @abstractmethod
    def asked(self, row: Row) -> Row:
        """The row with only the fields that the task is shown."""

    @abstractmethod
    def calls(self, row: Row) -> Sequence[Call]:
        """For a dry run: every request that the row may need."""

    @abstractmethod
    def stand_in(self, row: Row) -> Value:
        """For a dry run: a result that costs nothing, so that later stages can be counted."""


class ModelTask(Task[Value]):
    """A task that one chat model does."""

    def __init__(self, name: str, model: ChatModel) -> None:
        self.name = name
        self.model = model
        self.concurrency = model.concurrency

    def start(self) -> None:
        self.model.start()

    def close(self) -> None:
        self.model.close()


class Worker(Protocol):
    """The ledger, or a dry run's count in its place."""

    def run(self, task: Task[Value], rows: Iterable[Row]) -> Callable[[Row], Value | Failure]:
        """Do the task on those rows that need it. Returns a look-up for any of the rows."""


def wherever_served(identity: object) -> object:
    """An identity without addresses and prices: a server may move while a build lasts."""
    if isinstance(identity, dict):
        kept = identity.keys() - {"url", "prices"}
        return {key: wherever_served(identity[key]) for key in kept}
    if isinstance(identity, list | tuple):
        return [wherever_served(part) for part in identity]
    return identity
