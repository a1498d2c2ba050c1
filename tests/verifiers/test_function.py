"""Other people's verifiers, in worker processes."""

import pickle
import textwrap
import time
from contextlib import closing

import pytest
from support.commands import run_json, write_jsonl

from verifybench.api.evaluate import evaluate, misses
from verifybench.core.case import Case
from verifybench.core.clock import row_clock
from verifybench.core.errors import ConfigError, StoreError
from verifybench.core.failure import FailureError
from verifybench.verifiers.importing import check_parameters
from verifybench.verifiers.registry import load_verifier

UNRULY = """
import ctypes, os, signal, sys

def f(question, reference, completion):
    print("chatter")
    signal.signal(signal.SIGALRM, signal.SIG_IGN)
    match completion:
        case "loop":
            while True: pass
        case "power":
            return 9 ** 9 ** 9 > 0
        case "raise":
            raise KeyError("no such thing \\ud83d")
        case "exit":
            sys.exit(0)
        case "hard exit":
            os._exit(0)
        case "kill":
            os.kill(os.getpid(), signal.SIGKILL)
    return True
"""
ROW = {"reference": "x", "completion": "x", "label": True}


def module(folder, source, name="reward"):
    (folder / f"{name}.py").write_text(textwrap.dedent(source))
    return f"python:{folder / name}.py:f"


def test_a_verifier_that_loops_raises_or_exits_costs_only_its_rows(tmp_path):
    trouble = ["loop", "power", "raise", "exit", "hard exit", "kill"]
    rows = [ROW | {"completion": text} for bad in trouble for text in (bad, "fine")]
    write_jsonl(tmp_path / "rows.jsonl", rows)
    spec = module(tmp_path, UNRULY)
    (figures,) = run_json("eval", "rows.jsonl", "-v", spec, "--timeout", 3, cwd=tmp_path)[
        "verifiers"
    ]
    assert figures["total_correct"] == 6
    assert figures["failures_by_cause"] == {"timeout": 2, "exception": 2, "crash": 2}


def test_what_a_function_may_return(tmp_path):
    source = """
        import numpy, verifybench
        async def later(): return 1
        def f(question, reference, completion): return eval(completion)
    """
    accepted = ["True", "1", "1.0", "numpy.True_", "verifybench.Verdict(True)", "later()"]
    rejected = ["False", "0", "numpy.float32(0)", "verifybench.Verdict(False)"]
    with load_verifier(module(tmp_path, source)) as verifier:
        assert all(verifier(Case("", "x", text)).correct is True for text in accepted)
        assert all(verifier(Case("", "x", text)).correct is False for text in rejected)
        for text in ["None", "0.5", "-1", "'no'", "numpy.str_('1')", "[1]", "float('nan')"]:
            with pytest.raises(FailureError, match="bad_result"):
                verifier(Case("", "x", text))


def test_a_list_of_references_is_asked_about_one_by_one_even_after_pickling(tmp_path):
    spec = module(
        tmp_path, "def f(q, reference, completion): return reference.lower() == completion"
    )
    with pickle.loads(pickle.dumps(load_verifier(spec))) as verifier:
        assert verifier.name == spec
        assert verifier(Case("", ("Rome", "Roma"), "roma"))
        assert not verifier(Case("", ("Rome", "Roma"), "milan"))


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("def g(a, b, c): pass", "has no attribute 'f'"),
        ("def f(a, b): pass", r"can't be called as f\(question"),
        ("def f(completion, reference, question): pass", "`completion` would get the question"),
        ("def f(prompt, response, answer): pass", "`response` would get the reference"),
        ("def f(data_source, solution_str, ground_truth, extra_info=None): pass", "`solution_str`"),
        ("def f(:", "SyntaxError"),
        ("import os; os._exit(1)", "its process ended"),
    ],
)
def test_a_function_that_cannot_load_stops_the_run_before_it_starts(tmp_path, source, message):
    with pytest.raises(ConfigError, match=message):
        evaluate([ROW], module(tmp_path, source), out=tmp_path / "run")
    assert not (tmp_path / "run").exists()


@pytest.mark.parametrize(
    "parameters",
    ["prompt, gold, answer", "q, answer, solution", "*responses", "q, r, c, prompt=None"],
)
def test_parameters_whose_names_fit_the_order_are_accepted(parameters):
    check_parameters(eval(f"lambda {parameters}: True"), "f")
    with pytest.raises(ConfigError):
        check_parameters(eval(f"lambda reply, {parameters}: True"), "f")


def test_starting_a_worker_is_not_on_the_rows_clock(tmp_path):
    spec = module(tmp_path, "import time\ntime.sleep(0.5)\ndef f(q, r, c): return True")
    with closing(load_verifier(spec)) as verifier:
        before = time.perf_counter() - row_clock()
        assert verifier(Case("", "x", "x"))
        assert time.perf_counter() - row_clock() - before > 0.4


def test_an_edit_to_an_imported_helper_is_a_changed_verifier(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    module(tmp_path, "ANSWER = 1", "helper")
    module(tmp_path, "from helper import ANSWER\ndef f(q, r, c): return ANSWER")
    for _ in range(2):
        assert evaluate([ROW], "python:reward:f", out="run").verifiers[0].accuracy == 1
    module(tmp_path, "ANSWER = 0", "helper")
    with pytest.raises(StoreError, match="has changed"):
        evaluate([ROW], "python:reward:f", out="run")


def test_a_function_may_be_passed_as_it_is(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def always(answer):
        return lambda question, reference, completion: answer

    assert list(misses(evaluate([ROW], always(True)))) == []
    assert [miss.kind for miss in misses(evaluate([ROW], always(False)))] == ["false_reject"]


def test_a_plug_in_is_found_by_its_entry_point(tmp_path, monkeypatch):
    module(tmp_path, "def f(q, reference, completion): return reference == completion", "acme")
    installed = tmp_path / "acme-1.0.dist-info"
    installed.mkdir()
    (installed / "METADATA").write_text("Metadata-Version: 2.1\nName: acme\nVersion: 1.0\n")
    (installed / "entry_points.txt").write_text(
        "[verifybench.verifiers]\nexact = acme:f\nrules = acme:f\n"
    )
    monkeypatch.syspath_prepend(tmp_path)
    with load_verifier("exact") as verifier:
        assert verifier(Case("", "1/2", "1/2"))
        assert not verifier(Case("", "1/2", "0.5"))
    with pytest.raises(ConfigError, match="More than one verifier is named 'rules'"):
        load_verifier("rules")
