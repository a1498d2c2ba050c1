"""Grading off the event loop: on processes for rules, on threads for verifiers that wait."""

import asyncio
from collections.abc import Sequence
from concurrent.futures import BrokenExecutor
from typing import Self

from verifybench.core.errors import ProviderError
from verifybench.core.workers import start_workers, usable_cores
from verifybench.rewards.grader import Grader
from verifybench.rewards.outcome import Outcome
from verifybench.rewards.rollout import Rollout

_ROLLOUTS_A_TASK = 64
# A training node has a hundred cores, and other uses for them.
_MOST_WORKERS_BY_DEFAULT = 8


class Pool:
    def __init__(self, grader: Grader, workers: int | None = None) -> None:
        self.grader = grader
        self._count = workers or min(usable_cores(), _MOST_WORKERS_BY_DEFAULT)
        self._processes = None if grader.verifier.concurrency else start_workers(self._count)

    def __enter__(self) -> Self:
        if self._processes is None:
            self.grader.start()
        else:
            first = [Rollout("", "1", "1")]
            for call in [
                self._processes.submit(_attempt, self.grader, first) for _ in range(self._count)
            ]:
                call.result()
        return self

    def __exit__(self, *_: object) -> None:
        self.grader.close()
        if self._processes is not None:
            self._processes.shutdown(kill_workers=True)

    async def grade(self, rollouts: Sequence[Rollout]) -> list[Outcome]:
        """Cancelling this drops the rollouts that have not begun."""
        if self._processes is None:
            return await self.grader.grade_async(rollouts)
        try:
            outcomes = await self._in_processes(rollouts)
        except BrokenExecutor:
            # A worker may have been killed while idle, and not every trainer asks twice.
            try:
                outcomes = await self._in_processes(rollouts)
            except BrokenExecutor as error:
                raise ProviderError("Worker processes keep ending. Is memory short?") from error
        return self.grader.settle(outcomes)

    async def _in_processes(self, rollouts: Sequence[Rollout]) -> list[Outcome]:
        loop, processes = asyncio.get_running_loop(), self._processes
        tasks = [
            rollouts[start : start + _ROLLOUTS_A_TASK]
            for start in range(0, len(rollouts), _ROLLOUTS_A_TASK)
        ]
        try:
            done = await asyncio.gather(
                *(loop.run_in_executor(processes, _attempt, self.grader, task) for task in tasks)
            )
        except BrokenExecutor:
            if processes is self._processes:
                self._processes = start_workers(self._count)
            raise
        return [outcome for outcomes in done for outcome in outcomes]


def _attempt(grader: Grader, rollouts: Sequence[Rollout]) -> list[Outcome]:
    return list(map(grader.attempt, rollouts))
