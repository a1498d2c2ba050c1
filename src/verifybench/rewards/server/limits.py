"""How much the server takes on before it refuses."""

from dataclasses import dataclass

MIB = 2**20
MOST_VALUES = 1_000_000
"""In one body. Tiny JSON values take a hundred times their size in memory."""
_BODIES_HELD = 8


@dataclass(frozen=True)
class Limits:
    body_mib: int = 32
    batch: int = 4096
    pending: int = 8192
    """Rollouts that are queued or being graded, over all requests."""
    seconds: int = 150
    """For a whole request. OpenRLHF stops waiting at 180."""

    @property
    def largest_batch(self) -> int:
        # A batch that the empty queue could not hold would be told to try again for ever.
        return min(self.batch, self.pending)

    @property
    def held_mib(self) -> int:
        """The bodies of all open requests together."""
        return _BODIES_HELD * self.body_mib
