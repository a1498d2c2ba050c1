"""What Prometheus can scrape."""

import collections
from collections.abc import Iterable

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, Info

from verifybench.core.version import __version__
from verifybench.rewards.outcome import CAUSES, Outcome

_SECONDS = (0.005, 0.025, 0.1, 0.5, 2.5, 10, 30, 120)


class Metrics:
    def __init__(self, verifier: str) -> None:
        self.registry = registry = CollectorRegistry()
        Info("verifybench", "What is served.", registry=registry).info(
            {"verifier": verifier, "version": __version__}
        )
        self._verdicts = Counter(
            "verifybench_verdicts", "Verdicts.", ["reason", "correct", "certain"], registry=registry
        )
        self._failures = Counter(
            "verifybench_failures", "Rollouts that got no verdict.", ["cause"], registry=registry
        )
        self._requests = Counter(
            "verifybench_requests", "Requests to grade.", ["path", "status"], registry=registry
        )
        self._seconds = Histogram(
            "verifybench_request_seconds",
            "Time to answer a request to grade.",
            ["path"],
            buckets=_SECONDS,
            registry=registry,
        )
        self.pending = Gauge(
            "verifybench_pending_rollouts", "Rollouts queued or being graded.", registry=registry
        )
        # An alert on a counter's increase misses its first event unless it starts at 0.
        for cause in CAUSES:
            self._failures.labels(cause)

    def count_outcomes(self, outcomes: Iterable[Outcome]) -> None:
        verdicts: collections.Counter[tuple[str, bool, bool]] = collections.Counter()
        for outcome in outcomes:
            if outcome.verdict is None:
                self._failures.labels(outcome.reason).inc()
            else:
                verdicts[outcome.reason, outcome.verdict.correct, outcome.verdict.certain] += 1
        for labels, count in verdicts.items():
            self._verdicts.labels(*(str(label).lower() for label in labels)).inc(count)

    def count_request(self, path: str, status: int, seconds: float) -> None:
        self._requests.labels(path, int(status)).inc()
        self._seconds.labels(path).observe(seconds)
