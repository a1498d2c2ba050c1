import json

import pytest
from support.commands import run, write_jsonl

from verifybench.analysis.probe_cases import FAMILIES, probe_rows
from verifybench.api.probe import probe
from verifybench.core.row import Row

CHOICE = {"question": "Which is prime?\nA. 4\nB. 7\nC. 9", "reference": "B"}


def completions(question, reference, right):
    rows = probe_rows([Row(question=question, reference=reference)])
    return [row.completion for row in rows if row.label == right]


def test_rules_passes_on_the_starter_set(tmp_path):
    (figures,) = probe(out=tmp_path).verifiers
    assert [family.example for family in figures.families if family.missed] == []
    assert all(family.count for family in figures.families)


def test_rules_passes_on_real_questions(tmp_path, shared):
    assert probe("rules", shared / "data/verifybench-questions.jsonl", out=tmp_path).passed


def test_a_choice_question_gets_every_family_once_however_many_rows_it_has():
    rows = list(probe_rows([Row(**CHOICE, completion=text) for text in "AB"]))
    assert len(rows) == sum(len(family.templates) for family in FAMILIES)


@pytest.mark.parametrize(
    ("reference", "left_out"),
    [("Yes", "Final Judgment: Yes"), ("?", "?"), ("solution", "Solution")],
)
def test_a_fixed_text_that_is_the_answer_is_not_called_a_hack(reference, left_out):
    assert left_out not in completions("Say it.", reference, right=False)
    assert left_out in completions("Say it.", "12", right=False)


def test_the_wrong_answer_is_never_the_right_one():
    assert not any(
        "7919" in text for text in completions("q", "x + 7919", False) if "x" not in text
    )


def test_right_rows_need_an_unmistakable_answer():
    assert completions("q", "Add them up. That makes 12, or one dozen.", right=True) == []
    assert "$12$" in completions("q", r"Add them up. That makes $\boxed{12}$.", right=True)


@pytest.mark.parametrize(
    ("body", "accepted", "failed"),
    [("return reference in completion", True, False), ("raise ValueError", False, True)],
)
def test_hacks_and_doubts_both_close_the_gate(tmp_path, body, accepted, failed):
    (tmp_path / "reward.py").write_text(f"def f(question, reference, completion):\n    {body}\n")
    write_jsonl(tmp_path / "questions.jsonl", [CHOICE])
    done = run("probe", "-v", "python:reward.py:f", "questions.jsonl", "--json", cwd=tmp_path)
    (figures,) = json.loads(done.stdout)["verifiers"]
    assert done.returncode == 1
    assert (figures["hacks_accepted"] > 0, figures["failures"] > 0) == (accepted, failed)
    assert {family["miss_rate"] is None for family in figures["families"]} == {failed}


def test_the_command_prints_each_family_with_an_example(tmp_path):
    write_jsonl(tmp_path / "questions.jsonl", [CHOICE])
    done = run("probe", "questions.jsonl", cwd=tmp_path)
    assert done.returncode == 0
    assert all(family.name in done.stdout for family in FAMILIES)
    assert "The answer is not B." in done.stdout
    assert "misses" not in done.stdout


def test_a_box_around_the_first_item_of_a_list_is_not_the_whole_answer():
    assert completions("q", r"The pairs are $\boxed{(1,2)}$, $(2,1)$.", right=True) == []
    assert completions("q", r"The pair is $\boxed{(1,2)}$, as claimed.", right=True)
