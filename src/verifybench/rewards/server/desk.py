"""A request's way from its first byte to its outcomes, within the limits."""

import asyncio
import logging
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from http import HTTPStatus

from fastapi import HTTPException, Request
from starlette.requests import ClientDisconnect

from verifybench.core.errors import DataError, VerifyBenchError
from verifybench.core.failure import FailureError
from verifybench.core.text import printable
from verifybench.rewards.outcome import Outcome
from verifybench.rewards.rollout import Rollout
from verifybench.rewards.server.access import Access
from verifybench.rewards.server.limits import MIB, Limits
from verifybench.rewards.server.messages import Body, decode
from verifybench.rewards.server.metrics import Metrics
from verifybench.rewards.server.pool import Pool

_log = logging.getLogger("verifybench")
_RETRY_SOON = {"Retry-After": "1"}
_QUICK_TO_DECODE = 64 * 1024


class _Budget:
    """Something that open requests share. Only the event loop touches it."""

    def __init__(self, most: int, name: str) -> None:
        self.used = 0
        self._most = most
        self._refusal = f"The server is at its limit of {name}. Try again shortly."

    def check(self, amount: int) -> None:
        if self.used + amount > self._most:
            raise HTTPException(HTTPStatus.TOO_MANY_REQUESTS, self._refusal, _RETRY_SOON)

    @contextmanager
    def share(self) -> Iterator[Callable[[int], None]]:
        """A function that takes some more, or refuses. All is given back at the end."""
        taken = 0

        def take(amount: int) -> None:
            nonlocal taken
            self.check(amount)
            self.used += amount
            taken += amount

        try:
            yield take
        finally:
            self.used -= taken


class Desk:
    def __init__(self, pool: Pool, limits: Limits, access: Access, metrics: Metrics) -> None:
        self._pool = pool
        self._limits = limits
        self._access = access
        self._metrics = metrics
        self._rollouts = _Budget(limits.pending, f"{limits.pending:,} pending rollouts")
        self._bytes = _Budget(limits.held_mib * MIB, f"{limits.held_mib:,} MiB of open requests")
        metrics.pending.set_function(lambda: self._rollouts.used)

    async def grade(
        self, request: Request, shape: type[Body], allow_gaps: bool = False
    ) -> list[Outcome]:
        """Without `allow_gaps`, a rollout with no reward fails the request."""
        started, status = time.perf_counter(), int(HTTPStatus.INTERNAL_SERVER_ERROR)
        try:
            self._access.check(request)
            with self._as_http_errors():
                async with asyncio.timeout(self._limits.seconds):
                    outcomes = await self._outcomes(request, shape)
                for outcome in () if allow_gaps else outcomes:
                    if outcome.error and outcome.reward is None:
                        raise outcome.error
            status = HTTPStatus.OK
            return outcomes
        except HTTPException as error:
            status = error.status_code
            raise
        finally:
            path = request.scope["route"].path
            self._metrics.count_request(path, status, time.perf_counter() - started)

    async def _outcomes(self, request: Request, shape: type[Body]) -> list[Outcome]:
        self._rollouts.check(1)
        with self._bytes.share() as take_bytes, self._rollouts.share() as take_rollouts:
            content = await self._read(request, take_bytes)
            if len(content) > _QUICK_TO_DECODE:
                rollouts = await asyncio.to_thread(self._decode, content, shape)
            else:
                rollouts = self._decode(content, shape)
            take_rollouts(len(rollouts))
            try:
                outcomes = await self._pool.grade(rollouts)
            except VerifyBenchError as error:
                _log.error("verifybench: %s", printable(str(error)))
                self._metrics.count_outcomes([Outcome(None, error=error)] * len(rollouts))
                raise
        self._metrics.count_outcomes(outcomes)
        return outcomes

    async def _read(self, request: Request, take: Callable[[int], None]) -> bytearray:
        declared = int(request.headers.get("content-length", 0))
        self._check_size(declared)
        self._bytes.check(declared)
        content = bytearray()
        async for chunk in request.stream():
            self._check_size(len(content) + len(chunk))
            take(len(chunk))
            content += chunk
        return content

    def _check_size(self, size: int) -> None:
        if size > self._limits.body_mib * MIB:
            raise HTTPException(
                HTTPStatus.REQUEST_ENTITY_TOO_LARGE,
                f"The body is over the limit of {self._limits.body_mib} MiB. "
                "Send smaller batches, or raise --max-body.",
            )

    def _decode(self, content: bytearray, shape: type[Body]) -> Sequence[Rollout]:
        rollouts = decode(content, shape).rollouts()
        if len(rollouts) > (most := self._limits.largest_batch):
            raise HTTPException(
                HTTPStatus.REQUEST_ENTITY_TOO_LARGE,
                f"{len(rollouts):,} rollouts are over the limit of {most:,} a "
                "request. Send smaller batches, or raise --max-batch and --max-pending.",
            )
        return rollouts

    @contextmanager
    def _as_http_errors(self) -> Iterator[None]:
        try:
            yield
        except ClientDisconnect:
            raise HTTPException(HTTPStatus.BAD_REQUEST, "The body was cut off.") from None
        except DataError as error:
            raise HTTPException(HTTPStatus.UNPROCESSABLE_ENTITY, printable(str(error))) from None
        except FailureError as error:
            raise HTTPException(HTTPStatus.BAD_GATEWAY, printable(str(error))) from None
        except VerifyBenchError as error:
            message = printable(str(error))
            raise HTTPException(HTTPStatus.SERVICE_UNAVAILABLE, message, _RETRY_SOON) from None
        except TimeoutError:
            message = f"The request was not done within the limit of {self._limits.seconds:g} s."
            raise HTTPException(HTTPStatus.SERVICE_UNAVAILABLE, message, _RETRY_SOON) from None
