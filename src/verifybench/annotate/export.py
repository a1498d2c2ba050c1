"""The settled rows as a file that `eval` reads."""

from collections import Counter
from pathlib import Path

from msgspec.structs import replace

from verifybench.annotate.store import LabelStore
from verifybench.core.errors import DataError
from verifybench.core.row import Row
from verifybench.data import COLUMN_NAMES, released_fields
from verifybench.data.columns import fold
from verifybench.report.exports import write_records

_READ_BY_EVAL = frozenset(
    fold(name)
    for field in ("question", "reference", "completion", "label", "model_labelled")
    for name in COLUMN_NAMES[field]
)


def export_rows(store: LabelStore, path: Path) -> Counter[bool | None]:
    """Write the usable rows. Returns how many were right, wrong and (None) unusable."""
    verdicts = Counter(settled.correct for settled in store.settled().values())
    if not verdicts[True] + verdicts[False]:
        raise DataError(
            f"No usable row is settled yet, so {path} was not written. "
            "A row needs two labels that agree, or an adjudicator's."
        )
    write_records((released_fields(_unambiguous(row)) for row in store.settled_rows()), (), path)
    return verdicts


def _unambiguous(row: Row) -> Row:
    """Without those of its other columns that would rival a field, such as an old `correct`."""
    kept = {name: value for name, value in row.extra.items() if fold(name) not in _READ_BY_EVAL}
    return replace(row, extra=kept)
