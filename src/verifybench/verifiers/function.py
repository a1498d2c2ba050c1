"""Other people's functions, run in worker processes under a hard time limit.

They hang, crash and use signals. Each worker holds one case at a time, so a bad case costs one
recorded failure and a fresh worker.
"""

import hashlib
from collections.abc import Callable
from concurrent.futures import BrokenExecutor
from contextlib import ExitStack
from queue import LifoQueue
from typing import Annotated, Any, ClassVar, TypeVar

import cloudpickle
from loky import ProcessPoolExecutor
from msgspec import Meta

from verifybench.core.case import Case
from verifybench.core.clock import off_the_clock
from verifybench.core.errors import ConfigError
from verifybench.core.failure import Cause, Failure, FailureError
from verifybench.core.verdict import Verdict
from verifybench.core.verifier import Verifier
from verifybench.core.workers import start_workers, usable_cores
from verifybench.verifiers import hosted
from verifybench.verifiers.settings import Context, Settings

DEFAULT_TIMEOUT = 30.0
_LOAD_TIMEOUT = 300.0

Reply = TypeVar("Reply")


class _Worker:
    """One process, started on first need and again after a failure."""

    def __init__(self, target: str | hosted.Function) -> None:
        self._target = target
        self._process: ProcessPoolExecutor | None = None
        self.code_digest = ""

    def start(self) -> None:
        if self._process is not None:
            return
        self._process = start_workers(1)
        try:
            self.code_digest = self.ask(_LOAD_TIMEOUT, hosted.load, self._target)
        except FailureError as error:
            raise ConfigError(f"Can't load {self._target}: {error.failure.message}.") from None

    def ask(self, timeout: float, function: Callable[..., Reply], *arguments: object) -> Reply:
        assert self._process is not None
        with ExitStack() as on_error:
            on_error.callback(self.stop)
            try:
                reply: Reply = self._process.submit(function, *arguments).result(timeout)
            except TimeoutError:
                message = f"no result within {timeout:g} s"
                raise FailureError(Failure(Cause.TIMEOUT, message)) from None
            except BrokenExecutor:
                raise FailureError(Failure(Cause.CRASH, "its process ended")) from None
            on_error.pop_all()
        return reply

    def stop(self) -> None:
        process, self._process = self._process, None
        if process is not None:
            process.shutdown(kill_workers=True)


class FunctionVerifier(Verifier):
    """`target` is `MODULE:FUNCTION`, `FILE.py:FUNCTION` or the function itself."""

    def __init__(
        self,
        target: str | hosted.Function,
        timeout: float = DEFAULT_TIMEOUT,
        workers: int | None = None,
        name: str = "",
    ) -> None:
        self.name = name
        self.concurrency = workers or usable_cores()
        self._target = target
        self._timeout = timeout
        self._workers = [_Worker(target) for _ in range(self.concurrency)]
        # Last in, first out: a caller with one thread keeps to one process.
        self._idle: LifoQueue[_Worker] = LifoQueue()
        for worker in self._workers:
            self._idle.put(worker)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self._target, self._timeout, self.concurrency, self.name)

    def __call__(self, case: Case) -> Verdict:
        outcome = self._with_worker(
            lambda worker: worker.ask(self._timeout, hosted.call, case, self._timeout)
        )
        if isinstance(outcome, Failure):
            raise FailureError(outcome)
        return outcome

    def identity(self) -> dict[str, Any]:
        code = self._with_worker(lambda worker: worker.code_digest)
        if isinstance(self._target, str):
            return {"kind": "python", "function": self._target.rpartition(":")[2], "code": code}
        # A function from a script or a notebook is pickled whole, with the values that it uses.
        pickled = hashlib.sha256(cloudpickle.dumps(self._target)).hexdigest()
        return {"kind": "python", "function": pickled, "code": code}

    def start(self) -> None:
        self._with_worker(lambda _: None)

    def close(self) -> None:
        for worker in self._workers:
            worker.stop()

    def _with_worker(self, use: Callable[[_Worker], Reply]) -> Reply:
        with off_the_clock():
            worker = self._idle.get()
        try:
            with off_the_clock():
                worker.start()
            return use(worker)
        finally:
            self._idle.put(worker)


class IsolatedSettings(Settings, frozen=True, kw_only=True):
    timeout: Annotated[float, Meta(gt=0, le=86_400)] = DEFAULT_TIMEOUT
    workers: Annotated[int, Meta(ge=1)] | None = None


class FunctionSettings(IsolatedSettings, frozen=True, kw_only=True):
    argument: ClassVar[str] = "function"
    function: str

    def build(self, context: Context) -> Verifier:
        module, _, name = self.function.rpartition(":")
        if not module or not name:
            raise ConfigError(
                f"'{self.function}' names no function. "
                "Write python:MODULE:FUNCTION or python:FILE.py:FUNCTION."
            )
        if module.endswith(".py"):
            path = context.folder / module
            if not path.is_file():
                raise ConfigError(f"Can't load {self.function}: there is no file {path}.")
            module = str(path.resolve())
        return FunctionVerifier(f"{module}:{name}", self.timeout, self.workers)
