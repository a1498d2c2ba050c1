"""A run's labels, questions and groups, as columns of a few bytes a row."""

from array import array
from dataclasses import dataclass
from typing import Self

import msgspec
import numpy as np
from numpy.typing import NDArray

from verifybench.analysis.clusters import cluster_key, numbered
from verifybench.analysis.statistics import Counts
from verifybench.core.errors import DataError
from verifybench.runs.folder import Run

GROUP_FIELDS = ("answer_type", "answer_subtype", "source", "completion_model")

Column = NDArray[np.bool_] | NDArray[np.int64]
"""One entry for each row."""


class _RowFacts(msgspec.Struct, gc=False):
    question: str = ""
    question_id: str = ""
    label: bool | None = None
    answer_type: str = ""
    answer_subtype: str = ""
    source: str = ""
    completion_model: str = ""


@dataclass(frozen=True)
class Labels:
    right: NDArray[np.bool_]
    questions: NDArray[np.int32]
    """Each row's question, numbered from 0."""
    _profiles: NDArray[np.uint32]
    """Each row's index into `_profile_values`."""
    _profile_values: list[tuple[str, ...]]
    """The combinations of `GROUP_FIELDS` that occur."""

    @classmethod
    def of(cls, run: Run) -> Self:
        if not run.data.labelled:
            raise DataError(f"{run.path} holds rows without labels, so it has no accuracy.")
        right, keys, profiles = bytearray(), bytearray(), array("I")
        known: dict[tuple[str, ...], int] = {}
        for number, row in enumerate(run.rows_as(_RowFacts)):
            right.append(bool(row.label))
            keys += cluster_key(row.question_id, row.question, number)
            profile = (row.answer_type, row.answer_subtype, row.source, row.completion_model)
            profiles.append(known.setdefault(profile, len(known)))
        questions = numbered(keys)
        return cls(np.frombuffer(right, np.bool_), questions, np.asarray(profiles), list(known))

    @property
    def question_count(self) -> int:
        return int(self.questions.max()) + 1

    def by_question(self, column: Column) -> Counts:
        return np.bincount(self.questions, weights=column).astype(np.float64, copy=False)

    def by_group(self, field: str, column: Column) -> dict[str, int]:
        """Totals for each value of a field, in order. Rows that lack the field are left out."""
        position = GROUP_FIELDS.index(field)
        totals: dict[str, int] = {}
        by_profile = np.bincount(self._profiles, weights=column)
        for values, total in zip(self._profile_values, by_profile, strict=True):
            if name := values[position]:
                totals[name] = totals.get(name, 0) + int(total)
        return dict(sorted(totals.items()))
