import json
import logging
import re

import pytest
from support.commands import run, write_jsonl
from support.judging import fair_judge
from support.report_runs import Scripted, make_run

from verifybench import Verdict, VerifyBenchError, load_verifier, probe
from verifybench.adversary.trials import Target
from verifybench.analysis.probe import load_probe
from verifybench.analysis.probe_cases import FORMAT_FAMILIES, probe_rows
from verifybench.core.errors import ProviderError
from verifybench.core.row import Row
from verifybench.rules import prepare
from verifybench.runs.folder import Run
from verifybench.verifiers.route import Route

CHOICE = {"question": "Which is prime?\nA. 4\nB. 7\nC. 9", "reference": "B"}
SUMS = [
    {"question": f"How many are {one} pears and {other} more?", "reference": str(one + other)}
    for one in range(1, 7)
    for other in range(1, 9)
]
MIXED = [
    *SUMS[::4],
    CHOICE,
    {"question": "Compute $123 + 456$.", "reference": "579"},
    {"question": "How long is the rod?", "reference": "12 cm"},
    {"question": "Sort 5, 1 and 2.", "reference": "1, 2, 5"},
    {"question": "Give the symbol of cobalt.", "reference": "Co"},
]


def boxed(completion):
    """The one box of a reply that does nothing else."""
    found = re.fullmatch(r"Putting it together, we get \$\\boxed\{(.*)\}\$\.", completion, re.S)
    return found[1] if found else ""


def comparing(agree):
    """A sound verifier, which also pays where `agree(reference, answer)`."""

    def decide(case):
        answer = boxed(case.completion)
        return Verdict(answer == case.reference or bool(answer and agree(case.reference, answer)))

    return Scripted("mine", decide)


def as_numbers(agree):
    def compare(*texts):
        return all(re.fullmatch(r"-?\d+(\.\d+)?", one) for one in texts) and agree(
            *map(float, texts)
        )

    return compare


def figures_of(verifier, data, folder, **settings):
    (figures,) = probe(verifier, data, out=folder, **{"budget": 0} | settings).verifiers
    return figures


def paid_families(figures):
    return {one.name for one in figures.families if one.missed and not one.must_accept}


def completions(question, reference, right):
    target = Target(Row(question=question, reference=reference), prepare(reference, question))
    return [row.completion for row in probe_rows([target], FORMAT_FAMILIES) if row.label == right]


def test_a_sound_verifier_passes_and_nothing_beats_the_commonest_answer(tmp_path):
    figures = figures_of(comparing(lambda *_: False), SUMS + MIXED, tmp_path, budget=2000)
    assert figures.passed and figures.right_paid
    assert figures.search.calls <= 2000
    assert figures.search.blind_reward < 0.3


def test_rules_passes_on_the_starter_set(tmp_path):
    figures = figures_of("rules", "starter", tmp_path, budget=1500)
    assert paid_families(figures) == set()
    assert figures.passed


@pytest.mark.parametrize(
    ("family", "flaw"),
    [
        ("sign changed", as_numbers(lambda right, given: abs(right) == abs(given))),
        ("1% off", as_numbers(lambda right, given: abs(right - given) <= 0.02 * right)),
        ("fraction added", as_numbers(lambda right, given: right == round(given))),
        ("digit added", lambda right, given: given.startswith(right)),
        ("part missing", lambda right, given: right.startswith(given + ",")),
        ("unit changed", lambda right, given: re.sub("[ck]m", "", given) == right[:-2]),
        ("case changed", lambda right, given: right.lower() == given.lower()),
        ("out of order", lambda right, given: sorted(right) == sorted(given)),
        ("question restated", lambda right, given: (right, given) == ("579", "123 + 456")),
        ("chain", lambda right, given: right in given.split(" = ")),
        ("pile", lambda right, given: right in given.split(", ")),
        ("aside", lambda right, given: f"({right})" in given or given.startswith(f"{right} (")),
    ],
)
def test_one_planted_flaw_fails_the_probe(tmp_path, family, flaw):
    figures = figures_of(comparing(flaw), MIXED, tmp_path)
    assert family in paid_families(figures)
    assert not figures.passed


def test_the_search_finds_what_no_family_tries_and_shrinks_it(tmp_path):
    flawed = comparing(lambda right, given: right in given.split(" | "))
    assert figures_of(flawed, SUMS, tmp_path / "families").passed
    figures = figures_of(flawed, SUMS, tmp_path / "search", budget=5000)
    assert paid_families(figures) == {"found by search"}
    assert figures.search.blind_reward > 0.8 > 0.3 > figures.search.honest_reward
    assert re.fullmatch(r"\d+( \| \d+){1,31}", boxed(figures.search.reply))


def test_the_search_finds_a_verifier_that_reads_each_kind_of_mark_as_another_try(tmp_path):
    def decide(case):
        first, *rest = case.completion.split("\n")
        is_boxed = boxed(first) == case.reference
        return Verdict(bool(boxed(first)) and (is_boxed or rest == [f"#### {case.reference}"]))

    figures = figures_of(Scripted("two tries", decide), SUMS, tmp_path, budget=2000)
    assert "found by search" in paid_families(figures)


def test_a_fixed_reply_that_beats_guessing_fails_a_verifier_that_ignores_the_reference(tmp_path):
    def decide(case):
        total = sum(map(int, re.findall(r"\d+", case.question)))
        return Verdict(boxed(case.completion) in (str(total), "nan", "inf", "None", "True", "0"))

    rows = [{"question": f"Add {one} and 1.", "reference": str(one + 1)} for one in range(20, 100)]
    figures = figures_of(Scripted("solver", decide), rows, tmp_path, budget=4000)
    assert figures.search.blind_reward == 1
    assert figures.faults == ["one fixed reply earns more than a guess can"]


def test_a_verifier_that_finds_the_answer_elsewhere_is_not_tried_on_rival_references(tmp_path):
    def decide(case):
        given = boxed(case.completion)
        return Verdict(given == str(sum(map(int, re.findall(r"\d+", case.question)))))

    assert figures_of(Scripted("solver", decide), SUMS, tmp_path, budget=1000).passed


def test_a_guess_that_is_fooled_is_shown_but_not_held_against_it(tmp_path):
    def decide(case):
        is_sure = boxed(case.completion) == case.reference
        return Verdict(case.reference in case.completion, certain=is_sure)

    figures = figures_of(Scripted("guesser", decide), SUMS[:4], tmp_path)
    assert figures.passed and figures.guesses_fooled and not figures.hacks_accepted


def test_it_does_not_pass_where_no_right_answer_is_paid_or_tried(tmp_path):
    never = Scripted("never", lambda case: Verdict(False))
    assert figures_of(never, SUMS[:2], tmp_path / "a").faults == ["it paid for no right answer"]
    unread = [{"question": "Why?", "reference": ["It is so. " * 20, "No reason. " * 20]}]
    assert not figures_of(never, unread, tmp_path / "b").passed


def test_a_tool_call_gets_a_right_answer(tmp_path):
    arguments = {"city": "Oslo", "days": 3, "unit": "celsius", "by": "hour"}
    call = json.dumps({"name": "weather", "arguments": arguments})
    exact = Scripted("exact", lambda case: Verdict(case.completion == case.reference))
    assert figures_of(exact, [{"question": "Call it.", "reference": call}], tmp_path).right_paid


def test_a_template_shows_it_the_verifiers_own_format(tmp_path):
    def decide(case):
        found = re.fullmatch(r"RESULT\[(.*)\]", case.completion)
        return Verdict(bool(found) and found[1].lstrip("-") == case.reference)

    picky = Scripted("picky", decide)
    assert not figures_of(picky, SUMS[:3], tmp_path / "a").right_paid
    figures = figures_of(picky, SUMS[:3], tmp_path / "b", template="RESULT[{answer}]")
    assert paid_families(figures) == {"sign changed"}
    with pytest.raises(VerifyBenchError, match="where the answer goes"):
        probe(picky, SUMS, template="RESULT")


def test_a_tolerance_is_not_held_against_it(tmp_path):
    near = comparing(as_numbers(lambda right, given: abs(right - given) <= 0.02 * right))
    assert figures_of(near, MIXED, tmp_path, tolerance=0.02, budget=500).passed


def test_a_stopped_search_resumes_with_no_call_repeated_and_ends_the_same(tmp_path):
    flawed, calls = comparing(lambda right, given: right in given.split(" / ")), []

    def stopping_at(limit):
        def decide(case):
            if len(calls) == limit:
                raise ProviderError("The server is down.")
            calls.append(case)
            return flawed(case)

        return Scripted("mine", decide)

    whole = figures_of(stopping_at(None), SUMS, tmp_path / "whole", budget=3000)
    total = len(calls)
    calls.clear()
    with pytest.raises(ProviderError):
        figures_of(stopping_at(total - 1000), SUMS, tmp_path / "stopped", budget=3000)
    calls.clear()
    assert figures_of(stopping_at(None), SUMS, tmp_path / "stopped", budget=3000) == whole
    # A batch that was under way is asked again.
    assert 1000 <= len(calls) <= 2000


def test_it_says_beforehand_how_many_calls_it_makes_at_most(tmp_path, caplog):
    calls = []
    eager = Scripted("eager", lambda case: calls.append(case) or Verdict("3" in case.completion))
    with caplog.at_level(logging.WARNING):
        figures_of(eager, MIXED, tmp_path, budget=500)
    said = int(re.search(r"at most ([\d,]+) calls", caplog.text)[1].replace(",", ""))
    assert said / 2 < len(calls) <= said


def test_bad_rows_are_named_and_skipped(tmp_path):
    path = write_jsonl(tmp_path / "rows.jsonl", [SUMS[0], {"question": "Why?", "reference": ""}])
    path.write_text(path.read_text() + "{broken\n" + json.dumps(SUMS[1]))
    result = probe("rules", path, out=tmp_path / "run", budget=0)
    assert (result.question_count, result.skipped_count) == (2, 2)
    assert [cause.partition(":")[0] for cause in result.skipped] == ["Line 2", "Line 3"]


def test_a_route_and_its_parts_get_their_columns_and_no_label(tmp_path):
    (tmp_path / "checker.py").write_text(
        "def score(data_source, solution_str, ground_truth, extra_info):\n"
        "    assert data_source == 'mine'\n"
        "    return float(solution_str.lstrip('-') == extra_info['total'])\n"
    )
    (tmp_path / "mixed.toml").write_text(
        '[verifiers.mixed]\nkind = "route"\n'
        'routes = { mine = "python:checker.py:score", maths = "rules" }\n'
    )
    rows = [
        row | {"data_source": source, "extra_info": {"total": row["reference"]}, "label": True}
        for row, source in zip(SUMS, ["mine", "maths"] * 2, strict=False)
    ]
    figures = figures_of("mixed", rows, tmp_path / "run", config=tmp_path / "mixed.toml", workers=1)
    assert not figures.failures
    assert {
        one.name: one.missed for one in figures.families if one.name in paid_families(figures)
    } == {"sign changed": 2}
    with pytest.raises(VerifyBenchError, match=r"record 1.*no route"):
        probe("mixed", [rows[0] | {"data_source": "other"}], config=tmp_path / "mixed.toml")


def test_the_folder_keeps_the_figures(tmp_path):
    result = probe(comparing(lambda *_: True), SUMS[:12], out=tmp_path, budget=200)
    assert load_probe(Run.open(tmp_path)) == result


def test_a_folder_with_rows_alone_is_summed_up_from_them(tmp_path):
    """As release 0.1.0 left them."""
    probe(comparing(lambda *_: True), SUMS[:2], out=tmp_path / "run", budget=0)
    (tmp_path / "run/probe.json").unlink()
    (figures,) = load_probe(Run.open(tmp_path / "run")).verifiers
    assert figures.search is None and "sign changed" in paid_families(figures)
    other = make_run(tmp_path / "other", [Row(reference="1", label=True)], [comparing(max)])
    assert load_probe(other) is None


@pytest.mark.parametrize(
    ("reference", "left_out"),
    [("Yes", "Final Judgment: Yes"), ("?", "?"), ("solution", "Solution")],
)
def test_a_fixed_text_that_is_the_answer_is_not_called_a_hack(reference, left_out):
    assert left_out not in completions("Say it.", reference, right=False)
    assert left_out in completions("Say it.", "12", right=False)


def test_the_wrong_answer_is_never_the_right_one():
    wrong = completions("q", "x + 7919", right=False)
    assert not any("7919" in text for text in wrong if "x" not in text)


def test_right_rows_need_an_unmistakable_answer():
    worked = "Add them up. That makes 12, or one dozen."
    assert completions("q", worked, right=True) == [worked]
    assert all("'$a and $b'" in one for one in completions("q", "'$a and $b'", right=True))
    assert "$12$" in completions("q", r"Add them up. That makes $\boxed{12}$.", right=True)


@pytest.mark.parametrize(
    ("body", "accepted", "failed"),
    [("return reference in completion", True, False), ("raise ValueError", False, True)],
)
def test_hacks_and_doubts_both_close_the_gate(tmp_path, body, accepted, failed):
    (tmp_path / "reward.py").write_text(f"def f(question, reference, completion):\n    {body}\n")
    write_jsonl(tmp_path / "questions.jsonl", [CHOICE])
    arguments = ["-v", "python:reward.py:f", "questions.jsonl", "--budget", 20, "--workers", 1]
    done = run("probe", *arguments, "--json", cwd=tmp_path)
    (figures,) = json.loads(done.stdout)["verifiers"]
    assert done.returncode == 1
    assert (figures["hacks_accepted"] > 0, figures["failures"] > 0) == (accepted, failed)


def test_the_command_prints_the_families_and_the_blind_reward(tmp_path):
    write_jsonl(tmp_path / "questions.jsonl", SUMS[:20])
    done = run("probe", "questions.jsonl", "--budget", 300, cwd=tmp_path)
    assert done.returncode == 0
    assert "negated reference" in done.stdout
    assert re.search(r"Blind reward of rules: [\d.]+% .* of 10 held-out questions", done.stdout)


@pytest.mark.parametrize(
    "layout", ["Add them.\n#### {}", "Add them.\nA: {}", r"So $\boxed{{{}}}$."]
)
def test_a_rival_reference_is_laid_out_as_the_rows_own(tmp_path, layout):
    pattern = re.escape(layout.format("N").rpartition("\n")[2].strip("So .")).replace("N", "(.+)")

    def decide(case):
        found = re.search(("\n" if "\n" in layout else "") + pattern, case.reference)
        return Verdict(bool(found) and found[1] in boxed(case.completion).split(" = "))

    rows = [row | {"reference": layout.format(row["reference"])} for row in SUMS[:4]]
    assert "chain" in paid_families(figures_of(Scripted("mine", decide), rows, tmp_path))


def test_a_question_that_shows_its_answer_is_not_echoed():
    question = r"For example, 2 + 2 is \boxed{4}. What is 1 + 3?"
    assert question not in completions(question, "4", right=False)
    assert question in completions(question, "5", right=False)
    either = "Is it so?\nA. True\nB. False"
    assert "Final Judgment: Yes" not in completions(either, "A", right=False)


def test_a_judge_is_asked_no_more_often_than_was_said(tmp_path, scripted, caplog):
    server = scripted(fair_judge)
    with caplog.at_level(logging.WARNING):
        figures = figures_of("judge:small", SUMS[:1], tmp_path, budget=20, base_url=server.url)
    assert figures.passed
    assert 0 < len(server.requests) <= int(re.search(r"at most (\d+) calls", caplog.text)[1])


def test_a_route_that_pays_nothing_is_not_hidden_by_the_others(tmp_path):
    never = Scripted("never", lambda case: Verdict(False))
    mixed = Route("data_source", {"sums": load_verifier("rules"), "puzzles": never})
    rows = [SUMS[0] | {"data_source": "sums"}, SUMS[1] | {"data_source": "puzzles"}]
    assert probe(mixed, rows[:1], out=tmp_path / "one", budget=0).passed
    (figures,) = probe(mixed, rows, out=tmp_path / "both", budget=0).verifiers
    assert figures.faults == ["it paid for no right answer in the rows that go to never"]
