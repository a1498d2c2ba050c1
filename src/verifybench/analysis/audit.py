"""Comparing verifiers with each other and with a logged reward, where there are no labels."""

from array import array
from collections.abc import Sequence
from enum import StrEnum
from itertools import combinations
from typing import NamedTuple

import msgspec
import numpy as np
from numpy.typing import NDArray

from verifybench.analysis.advantages import (
    AdvantageShift,
    Rewards,
    advantage_shift,
    count_groups_with_signal,
)
from verifybench.analysis.clusters import cluster_key, numbered
from verifybench.analysis.outcomes import Flags, Outcomes
from verifybench.core.reason import Reason
from verifybench.core.verdict import Verdict
from verifybench.runs.folder import Run
from verifybench.runs.job import Result

LOGGED_REWARD = "logged reward"


class GraderFigures(msgspec.Struct, frozen=True, kw_only=True):
    """A verifier, or the logged reward. Figures that only a verifier has are None for the log."""

    name: str
    accepted: int
    rejected: int
    accept_rate: float | None
    """Among the rows that it decided."""
    groups_with_signal: int
    """Groups whose rollouts did not all get the same reward."""
    failures: int = 0
    failures_by_cause: dict[str, int] = {}
    verdicts_by_reason: dict[str, int] = {}
    uncertain: int | None = None
    no_answer: int | None = None
    no_answer_share: float | None = None
    unreadable_references: int | None = None
    """Rows whose reference it could not read."""
    seconds_per_row: float | None = None
    prompt_tokens: int | None = None
    completion_tokens: int | None = None
    cost: float | None = None


class Direction(msgspec.Struct, frozen=True, kw_only=True):
    """The rows that one grader accepts and another rejects."""

    accepted_by: str
    rejected_by: str
    count: int
    accept_reasons: dict[str, int]
    reject_reasons: dict[str, int]


class Disagreement(msgspec.Struct, frozen=True, kw_only=True):
    """What would change if `second` took the place of `first`, on the rows that both decided."""

    first: str
    second: str
    compared: int
    count: int
    directions: tuple[Direction, Direction]
    advantages: AdvantageShift


class Audit(msgspec.Struct, frozen=True, kw_only=True):
    data: str
    row_count: int
    group_count: int
    disputed_rows: int
    """Rows that one grader accepts and another rejects."""
    verifiers: list[GraderFigures]
    logged: GraderFigures | None
    reward_threshold: float
    """A logged reward above this counts as accepting."""
    disagreements: list[Disagreement]
    run: str

    @property
    def graders(self) -> list[GraderFigures]:
        return [self.logged, *self.verifiers] if self.logged else self.verifiers


class Finding(StrEnum):
    """Why a row deserves a look."""

    DISAGREEMENT = "disagreement"
    FAILURE = "failure"
    UNREADABLE_REFERENCE = Reason.UNREADABLE_REFERENCE.value
    NO_ANSWER = Reason.NO_ANSWER.value


_FINDINGS = tuple(Finding)


class _Grader(NamedTuple):
    name: str
    accepted: Flags
    rejected: Flags
    rewards: Rewards
    outcomes: Outcomes | None = None


class _RowFacts(msgspec.Struct, gc=False):
    question: str = ""
    question_id: str = ""
    group: str = ""
    logged_reward: float | None = None


def audit_run(run: Run) -> Audit:
    """A reward model accepts and rejects nothing, so it differs from others in advantages alone."""
    groups, logged = _groups_and_rewards(run)
    graders = [
        _as_grader(verifier.name, Outcomes.of(run, verifier), verifier.pairwise)
        for verifier in run.verifiers
    ]
    # Half the top reward suits 0/1, -1/1 and 0/10 alike, and a small bonus for format stays under.
    threshold = float(np.nanmax(logged, initial=1.0)) / 2
    has_log = not np.isnan(logged).all()
    if has_log:
        decisions = logged > threshold, logged <= threshold
        graders.insert(0, _Grader(LOGGED_REWARD, *decisions, logged.astype(np.float32)))
    figures = [_figures(grader, groups) for grader in graders]
    accepted = np.any([grader.accepted for grader in graders], axis=0)
    rejected = np.any([grader.rejected for grader in graders], axis=0)
    return Audit(
        data=run.data.name,
        row_count=run.data.row_count,
        group_count=int(groups.max()) + 1,
        disputed_rows=int(np.sum(accepted & rejected)),
        verifiers=figures[has_log:],
        logged=figures[0] if has_log else None,
        reward_threshold=threshold,
        disagreements=[_compare(groups, *pair) for pair in combinations(graders, 2)],
        run=str(run.path),
    )


def is_disputed(
    logged_reward: float | None, results: Sequence[Result[Verdict]], threshold: float
) -> bool:
    """Whether one grader accepts a row and another rejects it."""
    decisions = {
        result.value.correct
        for result in results
        if result.value is not None and result.value.score is None
    }
    if logged_reward is not None:
        decisions.add(logged_reward > threshold)
    return len(decisions) > 1


def findings(
    logged_reward: float | None, results: Sequence[Result[Verdict]], threshold: float
) -> list[Finding]:
    """What deserves a look in one row, the most pressing first."""
    seen = {Finding.FAILURE if one.value is None else one.value.reason for one in results}
    if is_disputed(logged_reward, results, threshold):
        seen.add(Finding.DISAGREEMENT)
    return [] if seen.isdisjoint(_FINDINGS) else [one for one in _FINDINGS if one in seen]


def _groups_and_rewards(run: Run) -> tuple[NDArray[np.int32], NDArray[np.float64]]:
    """Rewards keep all their digits, so that `is_disputed` agrees about one at the threshold."""
    keys, rewards = bytearray(), array("d")
    for number, row in enumerate(run.rows_as(_RowFacts)):
        keys += cluster_key(row.group or row.question_id, row.question, number)
        rewards.append(np.nan if row.logged_reward is None else row.logged_reward)
    return numbered(keys), np.asarray(rewards)


def _as_grader(name: str, outcomes: Outcomes, pairwise: bool) -> _Grader:
    if pairwise:
        undecided = np.zeros_like(outcomes.accepted)
        return _Grader(name, undecided, undecided, outcomes.scores.astype(np.float32), outcomes)
    rewards = outcomes.accepted.astype(np.float32)
    rewards[~(outcomes.accepted | outcomes.rejected)] = np.nan
    return _Grader(name, outcomes.accepted, outcomes.rejected, rewards, outcomes)


def _figures(grader: _Grader, groups: NDArray[np.int32]) -> GraderFigures:
    accepted, rejected = int(grader.accepted.sum()), int(grader.rejected.sum())
    figures = GraderFigures(
        name=grader.name,
        accepted=accepted,
        rejected=rejected,
        accept_rate=accepted / (accepted + rejected) if accepted + rejected else None,
        groups_with_signal=count_groups_with_signal(groups, grader.rewards),
    )
    if (outcomes := grader.outcomes) is None:
        return figures
    reasons, usage = outcomes.count_reasons(), outcomes.usage
    no_answer = reasons.get(Reason.NO_ANSWER, 0)
    return msgspec.structs.replace(
        figures,
        failures=sum(outcomes.causes.values()),
        failures_by_cause=outcomes.causes,
        verdicts_by_reason=reasons,
        uncertain=int(np.sum((grader.accepted | grader.rejected) & ~outcomes.certain)),
        no_answer=no_answer,
        no_answer_share=no_answer / len(groups),
        unreadable_references=reasons.get(Reason.UNREADABLE_REFERENCE, 0),
        seconds_per_row=outcomes.seconds / len(groups),
        **(msgspec.to_builtins(usage) if usage else {}),
    )


def _compare(groups: NDArray[np.int32], first: _Grader, second: _Grader) -> Disagreement:
    directions = _direction(first, second), _direction(second, first)
    both_decided = (first.accepted | first.rejected) & (second.accepted | second.rejected)
    return Disagreement(
        first=first.name,
        second=second.name,
        compared=int(both_decided.sum()),
        count=sum(direction.count for direction in directions),
        directions=directions,
        advantages=advantage_shift(groups, first.rewards, second.rewards),
    )


def _direction(accepting: _Grader, rejecting: _Grader) -> Direction:
    rows = accepting.accepted & rejecting.rejected
    return Direction(
        accepted_by=accepting.name,
        rejected_by=rejecting.name,
        count=int(rows.sum()),
        accept_reasons=accepting.outcomes.count_reasons(rows) if accepting.outcomes else {},
        reject_reasons=rejecting.outcomes.count_reasons(rows) if rejecting.outcomes else {},
    )
