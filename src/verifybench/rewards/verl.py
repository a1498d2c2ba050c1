"""verl's reward function.

reward.custom_reward_function.path=pkg://verifybench.rewards.verl
+reward.custom_reward_function.reward_kwargs.verifier=SPEC
"""

from collections.abc import Mapping
from typing import Any

from verifybench.rewards.grader import shared_grader, warn_once
from verifybench.rewards.rollout import Rollout, find_prompt
from verifybench.rewards.settings import KNOWN_SETTINGS, SETTING_NAMES, meant_setting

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
    settings = {}
    for name in keywords.keys() - _VERL_KEYWORDS:
        # The grader refuses a misspelt setting. Any other name may be a later verl's own.
        if name in SETTING_NAMES or meant_setting(name):
            settings[name] = keywords[name]
        else:
            warn_once(f"'{name}' is ignored. {KNOWN_SETTINGS}")
    rollout = Rollout(find_prompt(extra_info or {}), solution_str, ground_truth)
    (outcome,) = shared_grader(settings).grade([rollout])
    assert outcome.reward is not None
    return {"score": outcome.reward, "acc": float(bool(outcome.verdict)), **outcome.signals()}
