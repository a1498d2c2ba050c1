"""What the browser shows of one row: each grader's say, and a line that sums them up."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from verifybench.analysis.audit import LOGGED_REWARD
from verifybench.analysis.misses import explain, miss_kind
from verifybench.core.row import Row
from verifybench.core.verdict import Verdict
from verifybench.report.page.names import spoken
from verifybench.report.page.tagging import Results
from verifybench.runs.job import Result
from verifybench.runs.manifest import VerifierEntry

_DECISIONS = {True: "accepted", False: "rejected"}


class Say(NamedTuple):
    grader: str
    outcome: str
    """A decision, a kind of miss, `failure` or `scored`."""
    remarks: Sequence[str] = ()
    extracted: str | None = None
    expected: str | None = None
    detail: str = ""
    is_notable: bool = True


def says(
    verifiers: Sequence[VerifierEntry], row: Row, results: Results, threshold: float | None
) -> Iterator[Say]:
    """`threshold` is an audit's; with it the row's label is set aside and its logged reward not."""
    if threshold is not None and row.logged_reward is not None:
        accepts = row.logged_reward > threshold
        yield Say(LOGGED_REWARD, _DECISIONS[accepts], [f"reward {row.logged_reward:g}"])
    for verifier, result in zip(verifiers, results, strict=True):
        yield _say(verifier, row.label if threshold is None else None, result)


def graders_by_outcome(said: Sequence[Say]) -> dict[str, list[str]]:
    graders = defaultdict(list)
    for say in said:
        if say.is_notable:
            graders[say.outcome].append(say.grader)
    return dict(sorted(graders.items()))


def _say(verifier: VerifierEntry, label: bool | None, result: Result[Verdict]) -> Say:
    reason, detail = explain(result)
    verdict, miss = result.value, miss_kind(label, result, verifier.pairwise)
    if verdict is None:
        reply = result.failure.reply if result.failure else ""
        return Say(verifier.name, "failure", [spoken(reason)], detail=f"{detail}\n\n{reply}")
    if verifier.pairwise:
        return Say(verifier.name, "scored", [f"score {verdict.score or 0:g}"], is_notable=False)
    remarks = [spoken(reason)]
    if not verdict.certain:
        remarks.append("not certain")
    if verdict.escalated:
        remarks.append("sent past the first stage")
    return Say(
        verifier.name,
        spoken(miss) if miss else _DECISIONS[verdict.correct],
        remarks,
        verdict.extracted,
        verdict.expected,
        detail,
        is_notable=label is None or miss is not None,
    )
