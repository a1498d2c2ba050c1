import pytest

from verifybench.api.evaluate import evaluate
from verifybench.core.case import Case
from verifybench.core.failure import FailureError
from verifybench.verifiers.registry import load_verifier

pytest.importorskip("math_verify", reason="needs the math-verify extra")


def test_it_reads_bare_references_and_says_what_it_read():
    with load_verifier("math-verify") as verifier:
        assert verifier(Case("", r"2\sqrt{2}", r"So $\boxed{\sqrt{8}}$."))
        assert not verifier(Case("", r"2\sqrt{2}", r"So $\boxed{2}$."))
        assert verifier(Case("", "3", "No idea.")).reason == "no_answer"
        answers = ["3", "6/2", "4", r"\frac{)}{(}"]
        reasons = [verifier(Case("", "3", rf"\boxed{{{answer}}}")).reason for answer in answers]
        assert reasons == ["identical", "equivalent", "different", "external"]


def test_its_own_time_limit_is_a_failure_and_not_a_rejection():
    slow = Case("", "x+1", r"\boxed{(x+y+z+1)^{300}}")
    with load_verifier("math-verify") as verifier, pytest.raises(FailureError, match="timeout"):
        verifier(slow)


@pytest.mark.parametrize(("name", "accuracy"), [("main", 0.707), ("hard", 0.900)])
def test_it_scores_as_measured_outside_this_harness(tmp_path, shared, name, accuracy):
    data = shared / f"data/verifybench-{name}.jsonl"
    (figures,) = evaluate(data, "math-verify", out=tmp_path).verifiers
    assert figures.accuracy == pytest.approx(accuracy, abs=0.01)
    assert len(figures.accuracy_by_type) == 4
