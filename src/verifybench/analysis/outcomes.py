"""One verifier's results in a run, as columns of a few bytes a row, and their totals."""

from array import array
from collections import Counter
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from verifybench.core.reason import Reason
from verifybench.core.verdict import Usage
from verifybench.runs.folder import Run
from verifybench.runs.manifest import VerifierEntry

_ACCEPTED, _REJECTED, _CERTAIN, _ESCALATED, _FIRST_ACCEPTED, _FIRST_REJECTED = (
    1 << bit for bit in range(6)
)
_DECISION = {True: _ACCEPTED, False: _REJECTED}
_FIRST_DECISION = {True: _FIRST_ACCEPTED, False: _FIRST_REJECTED, None: 0}

_REASONS = tuple(Reason)
_REASON_CODES = {reason: code for code, reason in enumerate(_REASONS)}

Flags = NDArray[np.bool_]


@dataclass(frozen=True)
class Outcomes:
    """A row that failed is neither accepted nor rejected."""

    accepted: Flags
    rejected: Flags
    certain: Flags
    escalated: Flags
    first_accepted: Flags
    """What a cascade's first stage said, or would have said alone."""
    first_rejected: Flags
    scores: NDArray[np.float64]
    """A reward model's scores, NaN where it failed. Empty for other verifiers."""
    causes: dict[str, int]
    first_messages: dict[str, str]
    reason_codes: NDArray[np.uint8]
    """Each verdict's reason, as an index into `Reason`. One past its end for a failure."""
    seconds: float
    usage: Usage | None

    @classmethod
    def of(cls, run: Run, verifier: VerifierEntry) -> Self:
        states, reasons, scores = bytearray(), bytearray(), array("d")
        causes: Counter[str] = Counter()
        first_messages: dict[str, str] = {}
        seconds, usage = 0.0, None
        for result in run.journal(verifier).results():
            verdict, state = result.value, 0
            outcome = result.failure if verdict is None else verdict
            assert outcome is not None
            if verdict is not None:
                reasons.append(_REASON_CODES[verdict.reason])
                state = _DECISION[verdict.correct] | _CERTAIN * verdict.certain
            elif result.failure:
                reasons.append(len(_REASONS))
                causes[result.failure.cause.value] += 1
                first_messages.setdefault(result.failure.cause.value, result.failure.message)
            if outcome.escalated:
                state |= _ESCALATED | _FIRST_DECISION[outcome.first_guess]
            elif verdict is not None:
                state |= _FIRST_DECISION[verdict.correct]
            states.append(state)
            seconds += result.seconds
            if outcome.usage:
                usage = usage + outcome.usage if usage else outcome.usage
            if verifier.pairwise:
                scores.append(np.nan if verdict is None or verdict.score is None else verdict.score)
        packed = np.frombuffer(states, np.uint8)
        return cls(
            accepted=packed & _ACCEPTED > 0,
            rejected=packed & _REJECTED > 0,
            certain=packed & _CERTAIN > 0,
            escalated=packed & _ESCALATED > 0,
            first_accepted=packed & _FIRST_ACCEPTED > 0,
            first_rejected=packed & _FIRST_REJECTED > 0,
            scores=np.asarray(scores),
            causes=dict(causes.most_common()),
            first_messages=first_messages,
            reason_codes=np.frombuffer(reasons, np.uint8),
            seconds=seconds,
            usage=usage,
        )

    def count_reasons(self, among: Flags | None = None) -> dict[str, int]:
        """The verdicts' reasons, commonest first."""
        codes = self.reason_codes if among is None else self.reason_codes[among]
        counts = zip(_REASONS, np.bincount(codes).tolist(), strict=False)
        return dict(Counter({reason.value: n for reason, n in counts if n}).most_common())
