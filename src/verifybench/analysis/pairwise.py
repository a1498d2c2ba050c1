"""The paper's score for reward models: is a question's right completion ranked above its wrong?"""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from verifybench.analysis.clusters import cluster_key
from verifybench.analysis.labels import Labels
from verifybench.core.errors import DataError
from verifybench.core.row import Row


class NoPairsError(DataError):
    """Its argument is the reward model's name."""

    def __str__(self) -> str:
        return (
            f"'{self.args[0]}' is scored on pairs, and no question here has both a right and a "
            "wrong completion."
        )


class Pairs(NamedTuple):
    """For each right row, counts over its question's wrong rows. Zero for the other rows."""

    won: NDArray[np.int64]
    tied: NDArray[np.int64]
    total: NDArray[np.int64]


def has_pair(rows: Iterable[Row]) -> bool:
    """Reads only as far as the first question with both labels."""
    first_labels: dict[bytes, bool | None] = {}
    return any(
        first_labels.setdefault(cluster_key(row.question_id, row.question, number), row.label)
        != row.label
        for number, row in enumerate(rows)
    )


def count_pairs(labels: Labels, scores: NDArray[np.float64]) -> Pairs:
    """A pair with a failed side (a NaN score) counts in the total and is neither won nor tied."""
    wrong, scored = ~labels.right, ~np.isnan(scores)
    # One sortable key for (question, score), so that pairs are counted and never listed.
    first_key = labels.questions.astype(np.int64) * len(scores)
    keys = first_key + np.unique(scores, return_inverse=True)[1]
    wrong_keys = np.sort(keys[wrong & scored])
    below = np.searchsorted(wrong_keys, keys)
    counted = labels.right & scored
    return Pairs(
        won=(below - np.searchsorted(wrong_keys, first_key)) * counted,
        tied=(np.searchsorted(wrong_keys, keys, side="right") - below) * counted,
        total=labels.by_question(wrong).astype(np.int64)[labels.questions] * labels.right,
    )
