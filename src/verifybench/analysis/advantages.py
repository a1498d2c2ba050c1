"""What changing the reward does to training that compares a prompt's rollouts with each other.

In GRPO and its relatives a rollout's advantage is its reward minus its group's mean, scaled. Only
the sign is looked at here, since it does not depend on the scaling.
"""

import msgspec
import numpy as np
from numpy.typing import NDArray

Rewards = NDArray[np.float32]
"""One for each row; NaN where there is none."""

_ROUNDING = 1e-6


class AdvantageShift(msgspec.Struct, frozen=True, kw_only=True):
    """From a first reward to a second, over the rollouts that both gave a value."""

    sign_flips: int
    """Rollouts that one reward pushes up and the other pushes down."""
    sign_changes: int
    """Those, and the rollouts whose advantage is zero under just one of the rewards."""
    groups_losing_signal: int
    """Groups whose rollouts differ under the first reward and are all alike under the second."""
    groups_gaining_signal: int


def advantage_shift(groups: NDArray[np.int32], first: Rewards, second: Rewards) -> AdvantageShift:
    both = ~(np.isnan(first) | np.isnan(second))
    groups = groups[both]
    before, after = _signs(groups, first[both]), _signs(groups, second[both])
    had, has = _with_signal(groups, before), _with_signal(groups, after)
    return AdvantageShift(
        sign_flips=int(np.sum(before * after < 0)),
        sign_changes=int(np.sum(before != after)),
        groups_losing_signal=int(np.sum(had & ~has)),
        groups_gaining_signal=int(np.sum(has & ~had)),
    )


def count_groups_with_signal(groups: NDArray[np.int32], rewards: Rewards) -> int:
    known = ~np.isnan(rewards)
    return int(_with_signal(groups[known], _signs(groups[known], rewards[known])).sum())


def _signs(groups: NDArray[np.int32], rewards: Rewards) -> NDArray[np.int8]:
    means = np.bincount(groups, weights=rewards) / np.maximum(np.bincount(groups), 1)
    advantages = rewards - means.astype(np.float32)[groups]
    return (advantages > _ROUNDING).astype(np.int8) - (advantages < -_ROUNDING)


def _with_signal(groups: NDArray[np.int32], signs: NDArray[np.int8]) -> NDArray[np.bool_]:
    found = np.zeros(groups.max(initial=0) + 1, np.bool_)
    found[groups[signs != 0]] = True
    return found
