"""A row on which no verdict was reached. It is never a silent "incorrect"."""

from dataclasses import dataclass
from enum import StrEnum

from verifybench.core.errors import VerifyBenchError
from verifybench.core.verdict import Usage


class Cause(StrEnum):
    """Run folders store these values, so none is ever renamed."""

    TIMEOUT = "timeout"
    EXCEPTION = "exception"
    CRASH = "crash"
    BAD_RESULT = "bad_result"
    SERVER_ERROR = "server_error"
    RATE_LIMITED = "rate_limited"
    REJECTED_REQUEST = "rejected_request"
    CONTEXT_OVERFLOW = "context_overflow"
    CUT_OFF = "cut_off"
    EMPTY_REPLY = "empty_reply"
    REFUSAL = "refusal"
    UNDECIDED = "undecided"


@dataclass(frozen=True, slots=True)
class Failure:
    cause: Cause
    message: str
    reply: str = ""
    """What the model said, where it said anything."""
    usage: Usage | None = None
    escalated: bool = False
    """Whether a cascade had sent the case past its first stage."""
    first_guess: bool | None = None
    """What that first stage would have decided."""


class FailureError(VerifyBenchError):
    """Raised for one row. The runner records it and goes on; other errors stop the run."""

    def __init__(self, failure: Failure) -> None:
        super().__init__(failure)
        self.failure = failure

    def __str__(self) -> str:
        return f"{self.failure.cause}: {self.failure.message}"
