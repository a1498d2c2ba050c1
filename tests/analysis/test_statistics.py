"""The statistics against SciPy, against brute force, and against simulation."""

from itertools import product

import numpy as np
import pytest
from scipy import stats

from verifybench.analysis.statistics import (
    difference_interval,
    mean_rate_interval,
    sign_flip_p_value,
)


def wilson(hits, trials):
    return tuple(stats.binomtest(hits, trials).proportion_ci(method="wilson"))


@pytest.mark.parametrize("hits", [0, 1, 300, 999, 1000])
def test_rows_that_stand_alone_get_wilsons_interval(hits):
    column = np.array([1.0] * hits + [0.0] * (1000 - hits))
    interval = mean_rate_interval((column, np.ones(1000)))
    assert interval == pytest.approx(wilson(hits, 1000), abs=1e-4)


def test_copying_rows_within_a_question_does_not_narrow_the_interval():
    column = np.array([1.0] * 70 + [0.0] * 30)
    once = mean_rate_interval((column, np.ones(100)))
    assert mean_rate_interval((column * 8, np.full(100, 8.0))) == pytest.approx(once)


def test_one_question_tells_next_to_nothing():
    low, high = mean_rate_interval((np.array([40.0]), np.array([80.0])))
    assert low < 0.1 and high > 0.9


def test_intervals_cover_the_truth_when_questions_differ_in_difficulty():
    random = np.random.default_rng(0)
    covered = np.zeros(3)
    for _ in range(1000):
        right, wrong = random.integers(1, 6, (2, 120)).astype(float)
        ease = random.beta(0.8, 0.2, 120)
        right_hits = random.binomial(right.astype(int), ease).astype(float)
        wrong_hits = random.binomial(wrong.astype(int), ease / 2).astype(float)
        other_hits = random.binomial(right.astype(int), ease * 0.75).astype(float)
        truths = {
            0.8: mean_rate_interval((right_hits, right)),
            0.6: mean_rate_interval((right_hits, right), (wrong_hits, wrong)),
            0.2: difference_interval(right_hits - other_hits, right),
        }
        covered += [low <= truth <= high for truth, (low, high) in truths.items()]
    assert all(925 <= count <= 975 for count in covered), covered


@pytest.mark.parametrize(("wins", "losses"), [(9, 2), (2, 9), (5, 5), (1, 0), (60, 40), (0, 0)])
def test_rows_that_stand_alone_get_mcnemars_exact_test(wins, losses):
    differences = np.array([1.0] * wins + [-1.0] * losses + [0.0] * 7)
    expected = stats.binomtest(wins, wins + losses).pvalue if wins + losses else 1
    assert sign_flip_p_value(differences) == pytest.approx(expected)


def test_clusters_are_swapped_whole():
    differences = np.array([3.0, 2, 2, 1, -1, 1, 4, -2, 0, 1])
    gaps = [abs(differences @ signs) for signs in product((1, -1), repeat=len(differences))]
    assert sign_flip_p_value(differences) == pytest.approx(np.mean(np.array(gaps) >= 11))


def test_many_disagreements_use_the_normal_curve():
    differences = np.array([1.0] * 5100 + [-1.0] * 4900)
    expected = stats.binomtest(5100, 10_000).pvalue
    assert sign_flip_p_value(differences) == pytest.approx(expected, abs=0.002)
