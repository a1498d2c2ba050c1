"""Calling math-verify at its full strength. It uses signals, so this needs a main thread."""

import logging
from typing import Any

from math_verify import parse, verify

from verifybench.core.failure import Cause, Failure, FailureError
from verifybench.core.reason import Reason
from verifybench.core.verdict import Verdict

_BARE_REFERENCE_LENGTH = 200
_MATHS_MARKERS = ("$", "\\boxed", "\\(", "\\[")


class _TimeoutWatch(logging.Handler):
    """math-verify answers "incorrect" when its own alarm rings, and tells only its log."""

    rang = False

    def emit(self, record: logging.LogRecord) -> None:
        self.rang = self.rang or record.getMessage().startswith("Timeout during")


_watch = _TimeoutWatch()
logging.getLogger("math_verify").addHandler(_watch)


def math_verify_verdict(question: str, reference: str, completion: str) -> Verdict:
    _watch.rang = False
    expected, extracted = parse(_delimited(reference)), parse(completion)
    correct = bool(verify(expected, extracted))
    if _watch.rang and not correct:
        raise FailureError(Failure(Cause.TIMEOUT, "math-verify gave up at its own time limit"))
    return Verdict(
        correct,
        reason=_reason(correct, expected, extracted),
        extracted=_as_written(extracted),
        expected=_as_written(expected),
    )


def _reason(correct: bool, expected: list[Any], extracted: list[Any]) -> Reason:
    if not expected:
        return Reason.UNREADABLE_REFERENCE
    if not extracted:
        return Reason.NO_ANSWER
    if correct:
        is_alike = _as_written(expected) == _as_written(extracted)
        return Reason.IDENTICAL if is_alike else Reason.EQUIVALENT
    # What math-verify finds but can't parse comes back as text alone.
    is_parsed = not (isinstance(expected[0], str) or isinstance(extracted[0], str))
    return Reason.DIFFERENT if is_parsed else Reason.EXTERNAL


def _delimited(reference: str) -> str:
    """math-verify reads LaTeX only between delimiters, which a bare answer lacks."""
    is_bare = len(reference) < _BARE_REFERENCE_LENGTH and not any(
        marker in reference for marker in _MATHS_MARKERS
    )
    return f"${reference}$" if is_bare else reference


def _as_written(parsed: list[Any]) -> str | None:
    return next((item for item in parsed if isinstance(item, str)), None)


# The first call builds the parser, and no row should be timed with that.
verify(parse(r"$\frac{1}{2}$"), parse("$x + 0.5$"))
