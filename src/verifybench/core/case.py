"""What a verifier is shown."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from numbers import Real

from verifybench.core.errors import DataError

Reference = str | tuple[str, ...]
"""One right answer, or several meaning "any of these"."""

_Answer = str | int | float | Decimal | Fraction
ReferenceLike = _Answer | Sequence[_Answer]


@dataclass(frozen=True, slots=True)
class Case:
    """One completion to grade. It holds no label and no labelled answer type, by design."""

    question: str
    reference: Reference
    completion: str


def as_reference(value: ReferenceLike) -> Reference:
    """Turn a string, a number or a list of them into text."""
    if isinstance(value, list | tuple):
        return tuple(_as_text(item) for item in value)
    return _as_text(value)


def alternatives(reference: Reference) -> tuple[str, ...]:
    """Every answer that a reference accepts."""
    return (reference,) if isinstance(reference, str) else reference


def _as_text(value: object) -> str:
    if isinstance(value, str):
        return value
    if type(value) is int:
        # str() refuses integers of more than 4,300 digits.
        return str(Decimal(value))
    if isinstance(value, Real | Decimal):
        return str(value)
    raise DataError(f"A reference is a string, a number or a list of them, not {value!r:.80}.")
