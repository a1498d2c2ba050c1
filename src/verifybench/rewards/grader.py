"""Rollouts to rewards. Every adapter and the server grade through this."""

import asyncio
import logging
import os
import threading
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from copy import deepcopy
from functools import cache
from multiprocessing.util import Finalize
from typing import Any, Unpack

import msgspec

from verifybench.core.errors import ConfigError, DataError, ProviderError, VerifyBenchError
from verifybench.core.failure import Cause, Failure, FailureError
from verifybench.core.reason import Reason
from verifybench.core.text import printable, shortened
from verifybench.core.verdict import Verdict
from verifybench.core.verifier import Verifier
from verifybench.rewards.outcome import Outcome
from verifybench.rewards.rollout import CLOSE_THINKING, OPEN_THINKING, Rollout
from verifybench.rewards.settings import (
    Fallback,
    Settings,
    check_names,
    load_deciding,
    read_fallback,
)

_log = logging.getLogger("verifybench")
_BEFORE_QUEUES_CLOSE = 100
_UNFINISHED = Verdict(
    False, reason=Reason.NO_ANSWER, detail="The prompt opened <think>, and it was never closed."
)


@cache
def warn_once(message: str) -> None:
    _log.warning("verifybench: %s", message)


class _Session:
    """What one process opens: a verifier's connections, and threads that wait on them."""

    def __init__(self, verifier: Verifier, owned: bool = True) -> None:
        self.verifier = verifier
        self.threads = ThreadPoolExecutor(verifier.concurrency or 1, "verifybench")
        self._starting = threading.Lock()
        self._started = False
        if owned:
            # A `multiprocessing` child skips atexit, and would wait for ever for our workers.
            Finalize(self, verifier.close, exitpriority=_BEFORE_QUEUES_CLOSE)

    def started(self) -> Verifier:
        with self._starting:
            if not self._started:
                self.verifier.start()
                self._started = True
        return self.verifier


class Grader:
    """Picklable, and safe in threads, event loops and forked processes.

    `can_skip` says whether the caller can leave a rollout out, and `usually` what it does about
    a rollout with no verdict unless the user chose a fallback.
    """

    def __init__(
        self,
        usually: Fallback,
        can_skip: bool,
        /,
        verifier: str | Verifier = "rules",
        **settings: Unpack[Settings],
    ) -> None:
        options: dict[str, Any] = dict(settings)
        check_names(options)
        self.fallback = read_fallback(options.pop("fallback", None), usually, can_skip)
        self.opened_thinking = options.pop("opened_thinking", False)
        if not isinstance(self.opened_thinking, bool):
            raise ConfigError(f"opened_thinking is true or false, not {self.opened_thinking!r}.")
        # Training seldom repeats a completion, so a reply cache would do little but grow.
        options["cache"] = options.get("cache") or False
        self.verifier = load_deciding(verifier, options)
        self._sessions = {os.getpid(): _Session(self.verifier, owned=isinstance(verifier, str))}

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_sessions": {}}

    def start(self) -> None:
        """Raise now if the verifier can't work. Otherwise the first rollout starts it."""
        self._session().started()

    def close(self) -> None:
        if session := self._sessions.pop(os.getpid(), None):
            session.threads.shutdown(wait=False, cancel_futures=True)
            session.verifier.close()

    def grade(self, rollouts: Sequence[Rollout]) -> list[Outcome]:
        each = map if self.verifier.concurrency is None else self._session().threads.map
        return self.settle(list(each(self.attempt, rollouts)))

    async def grade_async(self, rollouts: Sequence[Rollout]) -> list[Outcome]:
        loop, threads = asyncio.get_running_loop(), self._session().threads
        calls = [loop.run_in_executor(threads, self.attempt, rollout) for rollout in rollouts]
        try:
            return self.settle(await asyncio.gather(*calls))
        finally:
            for call in calls:
                call.cancel()

    def attempt(self, rollout: Rollout) -> Outcome:
        """Grade in this thread. Only an error that would meet every rollout is raised."""
        verifier = self._session().started()
        fallback = None if isinstance(self.fallback, str) else self.fallback
        try:
            verdict = self._verdict(verifier, rollout)
        except (FailureError, DataError) as error:
            return Outcome(fallback, error=error)
        except ProviderError as error:
            # Skipping would go on for as long as the outage does, and train on nothing.
            if fallback is None:
                raise
            return Outcome(fallback, error=error)
        except VerifyBenchError:
            raise
        except Exception as error:
            failure = Failure(Cause.EXCEPTION, f"{type(error).__name__}: {error}")
            return Outcome(fallback, error=FailureError(failure))
        return Outcome(float(verdict.correct), verdict)

    def _verdict(self, verifier: Verifier, rollout: Rollout) -> Verdict:
        case, opened = rollout.read(self.opened_thinking)
        closed = CLOSE_THINKING in case.completion
        if opened and not closed:
            # Decided here, because few verifiers know that unfinished thinking is no answer.
            return _UNFINISHED
        if closed and rollout.opened_thinking is None and OPEN_THINKING not in case.completion:
            warn_once(
                "a completion closes a <think> that it did not open. If the chat template opens "
                "it, set opened_thinking, or thinking that is cut off will be read as an answer."
            )
        return verifier(case)

    def settle(self, outcomes: list[Outcome]) -> list[Outcome]:
        """Raise for rollouts with no verdict, or log what became of them."""
        errors = [outcome.error for outcome in outcomes if outcome.error]
        if not errors:
            return outcomes
        if self.fallback == "raise":
            errors[0].add_note("To give such rollouts a reward and go on, set `fallback`.")
            raise errors[0]
        _log.warning(
            "verifybench: %d of %d rollouts got no verdict, and %s. The first: %s",
            len(errors),
            len(outcomes),
            "no reward" if self.fallback == "skip" else f"the fallback {self.fallback:g}",
            printable(shortened(str(errors[0]), 300)),
        )
        return outcomes

    def _session(self) -> _Session:
        # A forked child must not use its parent's threads, locks or workers. A copy has none.
        process = os.getpid()
        return self._sessions.get(process) or self._sessions.setdefault(
            process, _Session(deepcopy(self.verifier))
        )


_shared: dict[tuple[bytes, bool], Grader] = {}


def shared_grader(settings: Mapping[str, Any], can_skip: bool = False) -> Grader:
    """One grader for equal settings, for trainers that pass them again with every call."""
    key = (msgspec.json.encode(dict(settings), enc_hook=repr, order="sorted"), can_skip)
    return _shared.get(key) or _shared.setdefault(key, Grader("raise", can_skip, **settings))
