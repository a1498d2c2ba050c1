"""Why a row belongs in the browser. The filters, the counts and the sample all go by these tags."""

from collections.abc import Sequence
from itertools import permutations
from typing import NamedTuple

from verifybench.analysis.audit import LOGGED_REWARD, Finding, findings
from verifybench.analysis.misses import MissKind, explain, miss_kind
from verifybench.core.row import Row
from verifybench.core.verdict import Verdict
from verifybench.report.page.names import spoken
from verifybench.runs.job import Result
from verifybench.runs.manifest import VerifierEntry

DISAGREEMENT = spoken(Finding.DISAGREEMENT)
LABEL_ERROR = "likely label error"

Results = Sequence[Result[Verdict]]


class Tag(NamedTuple):
    verifier: str
    direction: str
    reason: str


class Tagged(NamedTuple):
    """A row with no tags is of no interest."""

    tags: list[Tag]
    flags: list[str]
    """What holds of the row as a whole."""


def tag_misses(
    verifiers: Sequence[VerifierEntry], constructed: bool, row: Row, results: Results
) -> Tagged:
    """A `constructed` label is not in doubt, however many verifiers miss it."""
    tags, deciders = [], []
    for verifier, result in zip(verifiers, results, strict=True):
        kind = miss_kind(row.label, result, verifier.pairwise)
        if kind:
            tags.append(Tag(verifier.name, spoken(kind), _reason(result)))
        if not verifier.pairwise:
            deciders.append(kind)
    kinds = set(deciders)
    if not kinds - {None, MissKind.FAILURE}:
        return Tagged(tags, [])
    if None in kinds:
        return Tagged(tags, [DISAGREEMENT])
    # One verifier's word against the label's is no evidence, and a failure is no word at all.
    is_doubtful = len(deciders) > 1 and len(kinds) == 1 and not constructed
    return Tagged(tags, [LABEL_ERROR] if is_doubtful else [])


def tag_findings(
    verifiers: Sequence[VerifierEntry], threshold: float, row: Row, results: Results
) -> Tagged:
    flags = [spoken(finding) for finding in findings(row.logged_reward, results, threshold)]
    if not flags:
        return Tagged([], [])
    tags, decisions = [], []
    if row.logged_reward is not None:
        decisions.append((LOGGED_REWARD, row.logged_reward > threshold, ""))
    for verifier, result in zip(verifiers, results, strict=True):
        reason = _reason(result)
        tags += [Tag(verifier.name, spoken(one), reason) for one in findings(None, [result], 0)]
        if result.value is not None and not verifier.pairwise:
            decisions.append((verifier.name, result.value.correct, reason))
    for (name, accepts, reason), (other, other_accepts, _) in permutations(decisions, 2):
        if accepts != other_accepts:
            tags.append(Tag(name, direction_against(other, accepts), reason))
    return Tagged(tags, flags)


def direction_against(other: str, accepts: bool) -> str:
    return f"accepts what {other} rejects" if accepts else f"rejects what {other} accepts"


def _reason(result: Result[Verdict]) -> str:
    return spoken(explain(result)[0])
