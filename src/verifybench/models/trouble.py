"""Reading a request that went wrong: whose fault it is, and what the server said."""

import re
from dataclasses import dataclass

from verifybench.core.failure import Cause

_OVERFLOW = re.compile(
    r"context[ _-]?(length|size|window|limit)|maximum (model|sequence) length|max_model_len"
    r"|(prompt|input)\b.{0,40}\btoo (long|large)|too many (input )?tokens|must be <=.*tokens"
    r"|input token count|tokens.{0,40}must be <=",
    re.IGNORECASE,
)
_FILTERED = re.compile(r"content[ _](filter|policy|management)|invalid_prompt|flagged", re.I)
_OUT_OF_CREDIT = re.compile("insufficient_quota")


@dataclass
class TroubleError(Exception):
    """One request failed, retries and all. `said` holds no key."""

    said: str
    status: int | None = None
    """None where no response came."""
    timed_out: bool = False

    @property
    def cause(self) -> Cause:
        if self.status is None:
            return Cause.TIMEOUT if self.timed_out else Cause.SERVER_ERROR
        if self.status == 429:
            return Cause.RATE_LIMITED
        if self.status == 413 or _OVERFLOW.search(self.said):
            return Cause.CONTEXT_OVERFLOW
        if self.status in (408, 504):
            return Cause.TIMEOUT
        if not 400 <= self.status < 500:
            return Cause.SERVER_ERROR
        return Cause.REFUSAL if _FILTERED.search(self.said) else Cause.REJECTED_REQUEST

    @property
    def is_out_of_credit(self) -> bool:
        return self.status == 402 or bool(_OUT_OF_CREDIT.search(self.said))

    def __str__(self) -> str:
        return f"HTTP {self.status}: {self.said}" if self.status else self.said
