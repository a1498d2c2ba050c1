"""verl's reward function.

reward.custom_reward_function.path=pkg://verifybench.rewards.verl
+reward.custom_reward_function.reward_kwargs.verifier=SPEC
"""

import difflib
from collections.abc import Mapping
from typing import Any

from verifybench.core.errors import ConfigError
from verifybench.rewards.grader import SETTING_NAMES, shared_grader, warn_once
from verifybench.rewards.rollout import Rollout, find_prompt

_VERL_KEYWORDS = {"reward_router_address", "reward_model_tokenizer"}


def compute_score(
    data_source: object,
    solution_str: str,
    ground_truth: object,
    extra_info: Mapping[str, object] | None = None,
    **keywords: Any,
) -> dict[str, float]:
    """Grade one rollout. `keywords` are the `Settings` in `reward_kwargs`, mixed with verl's own.

    verl stacks each key's values into an array, so all are numbers and none is ever left out.
    """
    settings = {name: keywords.pop(name) for name in SETTING_NAMES if name in keywords}
    for name in keywords.keys() - _VERL_KEYWORDS:
        if close := difflib.get_close_matches(name, SETTING_NAMES, n=1, cutoff=0.8):
            raise ConfigError(f"There is no setting '{name}'. Did you mean '{close[0]}'?")
        warn_once(f"'{name}' is ignored. The settings are: {', '.join(SETTING_NAMES)}.")
    rollout = Rollout(find_prompt(extra_info or {}), solution_str, ground_truth)
    (outcome,) = shared_grader(settings).grade([rollout])
    assert outcome.reward is not None
    return {"score": outcome.reward, "acc": float(bool(outcome.verdict)), **outcome.signals()}
