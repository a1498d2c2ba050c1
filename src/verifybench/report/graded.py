"""An audit's rows with their verdicts, as flat records for other tools."""

from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import Any

from verifybench.analysis.audit import is_disputed
from verifybench.data import released_fields
from verifybench.report.exports import write_records
from verifybench.runs.folder import Run

_VERDICT_FIELDS = ("correct", "certain", "reason", "expected", "extracted", "score", "failure")


def write_graded(run: Run, threshold: float, path: Path) -> None:
    """A verifier's columns are `NAME.correct` and so on; a failure leaves them empty."""
    records = _records(run, threshold)
    first = next(records)
    write_records(chain([first], records), list(first), path)


def _records(run: Run, threshold: float) -> Iterator[dict[str, Any]]:
    columns = [[f"{one.name}.{field}" for field in _VERDICT_FIELDS] for one in run.verifiers]
    for row, results in run.graded_rows():
        record = released_fields(row)
        record["logged_reward"] = row.logged_reward
        record["group"] = row.group
        record["disputed"] = is_disputed(row.logged_reward, results, threshold)
        for names, verifier, result in zip(columns, run.verifiers, results, strict=True):
            values: Sequence[object]
            if (verdict := result.value) is None:
                values = (*[None] * (len(names) - 1), result.failure and result.failure.cause)
            else:
                correct = None if verifier.pairwise else verdict.correct
                values = (
                    correct,
                    verdict.certain,
                    verdict.reason,
                    verdict.expected,
                    verdict.extracted,
                    verdict.score,
                    None,
                )
            record.update(zip(names, values, strict=True))
        yield record
