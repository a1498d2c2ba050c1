from support.report_runs import Scripted

from verifybench.api.probe import probe
from verifybench.core.verdict import Verdict
from verifybench.report.probe_summary import probe_summary


def test_a_verifier_that_passes_by_rejecting_everything_is_shown_to(tmp_path):
    never = Scripted("never", lambda case: Verdict(False))
    result = probe([never, "rules"], [{"question": "6 times 7?", "reference": "42"}], out=tmp_path)
    right = sum(family.count for family in result.verifiers[0].families if family.must_accept)
    *_, strict, fair = probe_summary(result)
    assert strict.endswith(f"It rejected {right} of {right} right answers.")
    assert "rejected" not in fair
