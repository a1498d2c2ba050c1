"""An audit's rows as columns: their groups, and what each grader pays for them.

The figures, the graded file, the labelling queue and the page all go by these.
"""

from array import array
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from statistics import median_high
from typing import NamedTuple, Self

import msgspec
import numpy as np

from verifybench.analysis.advantages import ROUNDING, Groups
from verifybench.analysis.clusters import Clusters
from verifybench.analysis.outcomes import Flags, Outcomes, Rewards
from verifybench.analysis.profiles import Profiles
from verifybench.core.reason import Reason
from verifybench.runs.folder import Run

LOGGED_REWARD = "logged reward"
_LEAST_THRESHOLD = 0.5


class Finding(StrEnum):
    """Why a row deserves a look, the most pressing first."""

    DISAGREEMENT = "disagreement"
    FAILURE = "failure"
    UNREADABLE_REFERENCE = Reason.UNREADABLE_REFERENCE.value
    NO_ANSWER = Reason.NO_ANSWER.value
    """No verifier found one."""
    MISSED_ANSWER = "missed_answer"
    """One verifier found none, where another did."""


class Grader(NamedTuple):
    """A verifier, or the logged reward. A row with no reward is neither paid nor unpaid."""

    name: str
    paid: Flags
    unpaid: Flags
    rewards: Rewards
    outcomes: Outcomes | None = None

    def rows_by_reason(self, among: Flags) -> dict[str, Flags]:
        return self.outcomes.rows_by_reason_of_pay(among) if self.outcomes else {}


class _RowFacts(msgspec.Struct, gc=False):
    question: str = ""
    question_id: str = ""
    group: str = ""
    logged_reward: float | None = None
    source: str = ""
    completion_model: str = ""


@dataclass(frozen=True)
class Rollouts:
    groups: Groups
    """Numbered in the order in which they first come."""
    logged: Grader | None
    verifiers: list[Grader]
    threshold: float
    """A logged reward above this counts as paying."""
    profiles: Profiles

    @classmethod
    def of(cls, run: Run) -> Self:
        groups, logged, profiles = Clusters(), array("d"), Profiles(("source", "completion_model"))
        for row in run.rows_as(_RowFacts):
            groups.add(row.group or row.question_id, row.question)
            logged.append(np.nan if row.logged_reward is None else row.logged_reward)
            profiles.add((row.source, row.completion_model))
        verifiers = [
            _verifier(one.name, Outcomes.of(run, one), one.pairwise) for one in run.verifiers
        ]
        rewards = np.asarray(logged)
        threshold = _threshold(rewards, verifiers)
        log = None if np.isnan(rewards).all() else _log(rewards, threshold, verifiers)
        return cls(groups.numbered(), log, verifiers, threshold, profiles)

    @property
    def graders(self) -> list[Grader]:
        return [self.logged, *self.verifiers] if self.logged else self.verifiers

    @property
    def disputed(self) -> Flags:
        """The rows that one grader pays and another does not."""
        paid = _any([one.paid for one in self.graders])
        return paid & _any([one.unpaid for one in self.graders])

    def findings_of(self, verifier: Grader) -> dict[Finding, Flags]:
        """All but disagreements, which take two."""
        outcomes = verifier.outcomes
        assert outcomes is not None
        has_answer = _any([one.outcomes.found_answer for one in self.verifiers if one.outcomes])
        found_none = outcomes.because(Reason.NO_ANSWER)
        return {
            Finding.FAILURE: outcomes.failed,
            Finding.UNREADABLE_REFERENCE: outcomes.unusable,
            Finding.NO_ANSWER: found_none & ~has_answer,
            Finding.MISSED_ANSWER: found_none & has_answer,
        }

    def findings(self) -> dict[Finding, Flags]:
        each = [self.findings_of(verifier) for verifier in self.verifiers]
        return {Finding.DISAGREEMENT: self.disputed} | {
            finding: _any([found[finding] for found in each]) for finding in each[0]
        }


def _any(columns: Sequence[Flags]) -> Flags:
    found: Flags = np.logical_or.reduce(columns)
    return found


def _verifier(name: str, outcomes: Outcomes, pairwise: bool) -> Grader:
    if pairwise:
        # A reward model only ranks, so it differs from the others in advantages alone.
        undecided = np.zeros_like(outcomes.accepted)
        return Grader(name, undecided, undecided, outcomes.rewards, outcomes)
    return Grader(name, outcomes.paid, outcomes.unpaid, outcomes.rewards, outcomes)


def _threshold(logged: Rewards, verifiers: Sequence[Grader]) -> float:
    """Half of what a right answer usually earns.

    That suits 0/1, -1/1 and 0/10 alike. A bonus for format stays under it, and a rare high reward
    does not move it.
    """
    high, paid = logged > _LEAST_THRESHOLD, _any([one.paid for one in verifiers])
    if high.any():
        usual = logged[high & paid if (high & paid).any() else high]
        return max(median_high(usual.tolist()) / 2, _LEAST_THRESHOLD)
    # Either the log has a lower scale, such as -1/0, or it pays nothing.
    known, unpaid = ~np.isnan(logged), _any([one.unpaid for one in verifiers]) & ~paid
    right, wrong = logged[known & paid].tolist(), logged[known & unpaid].tolist()
    if right and wrong and (upper := median_high(right)) > (lower := median_high(wrong)):
        return float(upper + lower) / 2
    return _LEAST_THRESHOLD


def _log(rewards: Rewards, threshold: float, verifiers: Sequence[Grader]) -> Grader:
    paid = rewards > threshold
    # A function that gives the logged score agrees with the log, wherever it draws its own line.
    for one in reversed(verifiers):
        assert one.outcomes is not None
        is_same = one.outcomes.graded & (np.abs(one.rewards - rewards) <= ROUNDING)
        paid = np.where(is_same, one.paid, paid)
    return Grader(LOGGED_REWARD, paid, ~paid & ~np.isnan(rewards), rewards)
