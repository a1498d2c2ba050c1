"""Figures of small runs, worked out by hand or by brute force."""

import random
from itertools import product

import pytest
from support.toy_verifiers import Obedient, Ranker

from verifybench.analysis.scoring import score
from verifybench.api.evaluate import evaluate, misses, runs_of
from verifybench.core.errors import DataError

NUMERIC, STRING = "A - Numeric Values", "D - String"
FIELDS = ("question", "label", "completion", "answer_type", "source", "completion_model")
ROWS = [
    ("q1", True, "aa", NUMERIC, "math/a", "big"),
    ("q1", False, "ra", NUMERIC, "math/a", "small"),
    ("q2", True, "ar", NUMERIC, "math/a", "big"),
    ("q2", False, "aa", NUMERIC, "math/a", "small"),
    ("q3", True, "rr", STRING, "logic/b", "big"),
    ("q3", False, "rr", STRING, "logic/b", "small"),
    ("q4", False, "fr", STRING, "logic/b", "big"),
    ("q4", False, "ra", STRING, "logic/b", "small"),
]


def records(rows):
    return [dict(zip(FIELDS, row, strict=False), reference="x") for row in rows]


@pytest.fixture
def evaluation(tmp_path):
    return evaluate(records(ROWS), [Obedient(0), Obedient(1)], out=tmp_path)


def test_a_failure_is_a_miss_but_no_false_accept_or_reject(evaluation):
    first = evaluation.verifiers[0]
    assert (first.total_count, first.total_correct, first.accuracy) == (8, 5, 5 / 8)
    assert (first.failures, first.failures_by_cause) == (1, {"timeout": 1})
    assert (first.false_accepts, first.false_accept_rate) == (1, 1 / 5)
    assert (first.false_rejects, first.false_reject_rate) == (1, 1 / 3)
    assert first.balanced_accuracy == pytest.approx((2 / 3 + 3 / 5) / 2)


def test_accuracy_by_group(evaluation):
    first = evaluation.verifiers[0]
    assert first.accuracy_by_type == {NUMERIC: 3 / 4, STRING: 2 / 4}
    assert first.accuracy_by_source == {"logic/b": 2 / 4, "math/a": 3 / 4}
    assert first.accuracy_by_completion_model == {"big": 2 / 4, "small": 3 / 4}
    assert first.accuracy_by_subtype == {}


def test_the_data_and_its_baseline(evaluation):
    data = evaluation.data
    assert (data.row_count, data.question_count, data.right_count) == (8, 4, 3)
    assert data.reject_all_accuracy == 5 / 8


def test_the_paired_test_is_by_question(evaluation):
    (comparison,) = evaluation.comparisons
    assert (comparison.leader, comparison.difference) == ("obedient-0", 2 / 8)
    # The leader gains a row on two questions and is level on two: both fall its way half the time.
    assert comparison.p_value == 0.5


def test_misses_are_listed_in_row_order(evaluation):
    found = [(miss.row, miss.kind) for miss in misses(evaluation) if miss.verifier == "obedient-0"]
    assert found == [(4, "false_accept"), (5, "false_reject"), (7, "failure")]


def test_rates_without_rows_are_absent(tmp_path):
    only_right = evaluate(records([("q", True, "a")]), Obedient(), out=tmp_path).verifiers[0]
    assert (only_right.accuracy, only_right.false_reject_rate) == (1, 0)
    assert only_right.false_accept_rate is only_right.balanced_accuracy is None


def test_runs_on_different_rows_are_not_scored_together(tmp_path, evaluation):
    other = evaluate(records(ROWS[:4]), Obedient(), out=tmp_path / "other")
    with pytest.raises(DataError, match="different rows"):
        score([*runs_of(evaluation), *runs_of(other)])


def test_reward_models_are_scored_on_every_pair(tmp_path):
    draw = random.Random(1)
    rows = [
        (
            f"q{draw.randrange(15)}",
            draw.random() < 0.5,
            draw.choice(["-1", "0", "2.5", "7", "fail"]),
        )
        for _ in range(90)
    ]
    pairs = [(a[2], b[2]) for a, b in product(rows, rows) if a[0] == b[0] and a[1] and not b[1]]
    scored = [(float(a), float(b)) for a, b in pairs if "fail" not in (a, b)]
    figures = evaluate(records(rows), Ranker(), out=tmp_path).verifiers[0]
    assert figures.total_count == len(pairs) > len(scored)
    assert figures.total_correct == sum(a > b for a, b in scored)
    assert figures.ties == sum(a == b for a, b in scored) > 0
    assert figures.false_accept_rate is None


def test_a_reward_model_without_pairs_is_refused_before_any_row_is_graded(tmp_path):
    rows = [("q1", True, "1"), ("q1", True, "2"), ("q2", False, "0"), ("", True, "1")]
    with pytest.raises(DataError, match="'ranker' is scored on pairs"):
        evaluate(records([*rows, ("", False, "0")]), Ranker(), out=tmp_path / "run")
    assert not (tmp_path / "run").exists()
    paired = evaluate(records([*rows, ("q2", True, "3")]), Ranker(), out=tmp_path / "run")
    assert paired.verifiers[0].total_count == 1
