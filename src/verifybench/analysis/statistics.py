"""Intervals and a paired test for rows that come in clusters.

A question's rows share its reference and its difficulty, so they are not independent draws. Every
function here takes one entry for each cluster.
"""

import math
from statistics import NormalDist

import numpy as np
from numpy.typing import NDArray

Counts = NDArray[np.float64]
Interval = tuple[float, float]

_Z = NormalDist().inv_cdf(0.975)
_EXACT_TEST_LIMIT = 5000
"""Up to this many net disagreements the test is exact; past it, the normal curve is as good."""


def mean_rate_interval(*rates: tuple[Counts, Counts]) -> Interval:
    """The 95% interval of a rate, given as (hits, trials), or of the mean of several rates.

    It is Wilson's interval at the sample size that the cluster-robust variance implies, and never
    narrower than for independent rows.
    """
    trials = sum(tried for _, tried in rates)
    clusters = int(np.count_nonzero(trials))
    shares = [float(hits.sum() / tried.sum()) for hits, tried in rates]
    rate = sum(shares) / len(rates)
    residuals = sum(
        (hits - share * tried) / (tried.sum() * len(rates))
        for share, (hits, tried) in zip(shares, rates, strict=True)
    )
    size = float(clusters)
    if clusters > 1 and any(0 < share < 1 for share in shares):
        variance = float(np.square(residuals).sum()) * clusters / (clusters - 1)
        size = min(float(np.sum(trials)), rate * (1 - rate) / variance if variance else math.inf)
    return _wilson(rate, size)


def difference_interval(differences: Counts, trials: Counts) -> Interval:
    """The 95% interval of one verifier's accuracy minus another's, on the same rows."""
    clusters = int(np.count_nonzero(trials))
    if clusters < 2:
        return -1.0, 1.0
    total = float(trials.sum())
    difference = float(differences.sum()) / total
    squares = float(np.square(differences - difference * trials).sum())
    margin = _Z * math.sqrt(squares * clusters / (clusters - 1)) / total
    return max(-1.0, difference - margin), min(1.0, difference + margin)


def sign_flip_p_value(differences: Counts) -> float:
    """How often swapping two verifiers on random clusters leaves a gap at least as wide.

    With one row to a cluster this is McNemar's exact two-sided test.
    """
    sizes = np.abs(differences[differences != 0]).astype(np.int64)
    total, gap = int(sizes.sum()), abs(int(differences.sum()))
    if gap == 0:
        return 1.0
    if total > _EXACT_TEST_LIMIT:
        return math.erfc(gap / math.sqrt(2 * float(np.square(differences).sum())))
    # chance[k] is the chance that the clusters which favour the first verifier add up to k.
    chance = np.zeros(total + 1)
    chance[0] = 1
    for size in sizes:
        chance = (chance + np.roll(chance, size)) / 2
    return min(1.0, 2 * float(chance[(total + gap) // 2 :].sum()))


def _wilson(rate: float, size: float) -> Interval:
    pull = _Z**2 / size
    centre = (rate + pull / 2) / (1 + pull)
    margin = math.sqrt(pull * rate * (1 - rate) + pull**2 / 4) / (1 + pull)
    return (0.0 if rate == 0 else centre - margin), (1.0 if rate == 1 else centre + margin)
