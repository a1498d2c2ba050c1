"""One rollout's verdict, or the error that stands in its place."""

from dataclasses import dataclass

from verifybench.core.errors import DataError, VerifyBenchError
from verifybench.core.failure import Cause, FailureError
from verifybench.core.reason import Reason
from verifybench.core.verdict import Verdict
from verifybench.rewards.rollout import MissingReferenceError

_CAUSE_OF_ERROR = {
    MissingReferenceError: "missing_reference",
    DataError: "bad_input",
    VerifyBenchError: "unavailable",
}
CAUSES = (*_CAUSE_OF_ERROR.values(), *map(str, Cause))
_WATCHED_REASONS = (Reason.NO_ANSWER, Reason.HEDGED, Reason.UNREADABLE_REFERENCE)


@dataclass(frozen=True, slots=True)
class Outcome:
    reward: float | None
    """1 or 0 with a verdict. Without one, the user's fallback or None."""
    verdict: Verdict | None = None
    error: VerifyBenchError | None = None

    @property
    def reason(self) -> str:
        """The verdict's reason, or one of `CAUSES`."""
        if self.verdict is not None:
            return str(self.verdict.reason)
        if isinstance(self.error, FailureError):
            return str(self.error.failure.cause)
        return next(name for kind, name in _CAUSE_OF_ERROR.items() if isinstance(self.error, kind))

    def signals(self) -> dict[str, float]:
        """Rates for a trainer to average and plot. Every outcome has the same keys."""
        verdict = self.verdict
        flags = {
            "failed": verdict is None,
            "uncertain": verdict is not None and not verdict.certain,
            "escalated": verdict is not None and verdict.escalated,
            **{str(reason): self.reason == reason for reason in _WATCHED_REASONS},
        }
        return {name: float(flag) for name, flag in flags.items()}
