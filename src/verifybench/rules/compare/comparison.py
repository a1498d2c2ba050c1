"""The outcome of comparing two answers."""

from dataclasses import dataclass

from verifybench.core.reason import Reason


@dataclass(frozen=True, slots=True)
class Comparison:
    equal: bool
    certain: bool
    reason: Reason
    detail: str
    """Why the answers do or don't agree, in a few plain words."""
