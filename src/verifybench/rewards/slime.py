"""slime's reward function: `--custom-rm-path verifybench.rewards.slime.reward`."""

from collections.abc import Mapping
from statistics import fmean
from typing import Any

from verifybench.core.errors import ConfigError
from verifybench.rewards.grader import shared_grader
from verifybench.rewards.rollout import Rollout

_Reward = float | dict[str, float]


async def reward(args: Any, sample: Any, **_: object) -> _Reward | list[_Reward]:
    """Grade a sample or a list of them.

    `Settings` come from the `verifybench` table of the file that `--custom-config-path` names.
    """
    settings = getattr(args, "verifybench", None) or {}
    if not isinstance(settings, Mapping):
        raise ConfigError(f"`verifybench` holds settings, as in `verifier: {settings}`.")
    samples = sample if isinstance(sample, list) else [sample]
    outcomes = await shared_grader(settings, can_skip=True).grade_async(
        [Rollout(one.prompt, one.response, one.label) for one in samples]
    )
    # A removed sample has no loss, but it still counts in its group's mean.
    neutral = fmean([outcome.reward for outcome in outcomes if outcome.reward is not None] or [0])
    keys = list(
        filter(None, (getattr(args, key, None) for key in ("reward_key", "eval_reward_key")))
    )
    rewards: list[_Reward] = []
    for one, outcome in zip(samples, outcomes, strict=True):
        if (value := outcome.reward) is None:
            one.remove_sample, value = True, neutral
        rewards.append(dict.fromkeys(keys, value) if keys else value)
    return rewards if samples is sample else rewards[0]
