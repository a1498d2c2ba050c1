import random
from collections import defaultdict
from statistics import mean

import numpy as np
import pytest
from support.builds import Site
from support.commands import read_jsonl, run, run_json, write_jsonl
from support.toy_verifiers import Obedient

from verifybench.analysis.advantages import advantage_shift
from verifybench.annotate.store import LabelStore
from verifybench.api.audit import audit
from verifybench.core.errors import ConfigError

ROLLOUTS = {
    "loses signal": ["aa", "ra", "ra"],
    "gains signal": ["rr", "ra"],
    "reverses": ["ar", "ra"],
    "one fails": ["aa", "rr", "fa"],
}


def rollouts():
    return [
        {"question": question, "reference": "x", "completion": f"{orders} {number}"}
        for question, group in ROLLOUTS.items()
        for number, orders in enumerate(group)
    ]


def test_disagreements_and_advantages_worked_out_by_hand(tmp_path):
    figures = audit(rollouts(), verifiers=[Obedient(0), Obedient(1)], out=tmp_path)
    (pair,) = figures.disagreements
    assert (figures.group_count, figures.disputed_rows, pair.compared) == (4, 5, 9)
    assert [(way.accepted_by, way.count) for way in pair.directions] == [
        ("obedient-0", 1),
        ("obedient-1", 4),
    ]
    shift = pair.advantages
    assert (shift.sign_flips, shift.sign_changes) == (2, 3 + 2 + 2)
    assert (shift.groups_losing_signal, shift.groups_gaining_signal) == (1, 1)


def test_graded_rows_show_a_failure_as_no_verdict(tmp_path):
    audit(rollouts(), verifiers=Obedient(0, "v"), out=tmp_path)
    graded = read_jsonl(tmp_path / "graded.jsonl")
    assert [row["v.correct"] for row in graded[-3:]] == [True, False, None]
    assert graded[-1]["v.failure"] == "timeout"


def test_disputed_rows_are_queued_once(tmp_path):
    for _ in range(2):
        audit(
            rollouts(),
            verifiers=[Obedient(0), Obedient(1)],
            out=tmp_path / "run",
            annotate=tmp_path / "disputes",
        )
    with LabelStore(tmp_path / "disputes") as store:
        assert store.progress().queued == 5


def signs(groups, rewards):
    members = defaultdict(list)
    for group, reward in zip(groups, rewards, strict=True):
        members[group].append(reward)
    return [
        np.sign(round(reward - mean(members[group]), 9))
        for group, reward in zip(groups, rewards, strict=True)
    ]


@pytest.mark.parametrize("seed", range(5))
def test_advantage_signs_match_a_plain_computation(seed):
    draw = random.Random(seed)
    groups = [draw.randrange(60) for _ in range(200)]
    first = [draw.choice([-1, 0.1, 0.1, 1]) for _ in groups]
    second = [draw.choice([0, 1]) for _ in groups]
    pairs = list(zip(signs(groups, first), signs(groups, second), strict=True))
    shift = advantage_shift(np.int32(groups), np.float32(first), np.float32(second))
    assert shift.sign_changes == sum(a != b for a, b in pairs)
    assert shift.sign_flips == sum(a * b < 0 for a, b in pairs)


@pytest.mark.parametrize(("low", "high"), [(0, 1), (-1, 1), (0.1, 1), (1, 10)])
def test_the_logged_reward_is_compared_on_any_scale(tmp_path, low, high):
    rows = [
        {"question": "q", "reference": "x", "completion": order, "reward": reward}
        for order, reward in [("a", high), ("a", low), ("r", low)]
    ]
    figures = audit(rows, verifiers=Obedient(), out=tmp_path)
    assert (figures.logged.accepted, figures.disputed_rows) == (1, 1)


@pytest.mark.parametrize("half", [0.6, 0.7, 1.3])
def test_a_reward_of_exactly_half_the_top_rejects_in_the_figures_and_in_the_rows(tmp_path, half):
    rows = [
        {"question": "q", "reference": "x", "completion": order, "reward": reward}
        for order, reward in [("a", 2 * half), ("r", half)]
    ]
    assert audit(rows, verifiers=Obedient(), out=tmp_path).disputed_rows == 0
    assert not any(row["disputed"] for row in read_jsonl(tmp_path / "graded.jsonl"))


@pytest.mark.parametrize(
    ("more", "keywords", "message"),
    [
        (["./in.jsonl"], {}, "named twice"),
        ([], {"graded": "in.jsonl"}, "is an input"),
        ([], {"graded": "new/rows.jsonl"}, "own record"),
        ([], {"graded": "old/results-1.jsonl"}, "own record"),
        ([], {"annotate": "in.jsonl"}, "is a file"),
        ([], {"annotate": "W"}, "build's workspace"),
    ],
)
def test_a_harmful_path_is_refused_before_any_grading(
    tmp_path, monkeypatch, more, keywords, message
):
    monkeypatch.chdir(tmp_path)
    write_jsonl(tmp_path / "in.jsonl", rollouts())
    Site(tmp_path).configure(pool=rollouts()).build()
    audit("in.jsonl", verifiers=Obedient(), out="old", graded="rows.jsonl")
    with pytest.raises(ConfigError, match=message):
        audit("in.jsonl", *more, verifiers=Obedient(), out="new", **keywords)
    assert not (tmp_path / "new").exists()


def test_with_no_dispute_nobody_is_sent_to_label(tmp_path):
    write_jsonl(tmp_path / "in.jsonl", rollouts())
    done = run("audit", "in.jsonl", "-v", "rules", "--annotate", "W", cwd=tmp_path)
    assert "No row is disputed" in done.stdout
    assert not (tmp_path / "W").exists()


def test_the_command_reads_a_verl_dump_a_step_a_file(tmp_path):
    for step in (1, 2):
        outputs = [(r"\boxed{\frac{1}{2}}", 0.0), ("I give up.", 0.0), (r"\boxed{0.5}", 1.0)]
        dump = [
            {"input": "Halve 1.", "output": text, "gts": "0.5", "score": score, "step": step}
            for text, score in outputs
        ]
        write_jsonl(tmp_path / f"{step}.jsonl", dump)
    figures = run_json("audit", "1.jsonl", "2.jsonl", "-v", "rules", cwd=tmp_path)
    assert (figures["row_count"], figures["group_count"], figures["disputed_rows"]) == (6, 2, 2)
    assert figures["verifiers"][0]["no_answer_share"] == pytest.approx(1 / 3)
    assert (tmp_path / figures["run"] / "report.html").exists()

    shown = run("audit", "1.jsonl", "-v", "rules", "--graded", "graded.csv", cwd=tmp_path)
    assert "With rules in place of logged reward, 1 advantage" in shown.stdout
    assert "rules.correct" in (tmp_path / "graded.csv").read_text(encoding="utf-8")

    refused = run("audit", "1.jsonl", "-v", "rules", "--graded", "1.jsonl", cwd=tmp_path)
    assert refused.returncode == 2
    assert len(read_jsonl(tmp_path / "1.jsonl")) == 3


def test_a_large_audit_writes_every_row_and_its_page(tmp_path):
    rows = [{"reference": "x", "completion": f"a{number}"} for number in range(5000)]
    audit(rows, verifiers="rules", out=tmp_path, workers=2)
    graded = read_jsonl(tmp_path / "graded.jsonl")
    assert [row["completion"] for row in graded] == [row["completion"] for row in rows]
    assert (tmp_path / "report.html").exists()
