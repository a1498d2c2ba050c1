"""OpenRLHF's reward function. Give this file's path to `--reward.remote_url`."""

from collections.abc import Sequence
from typing import Any, Unpack

from verifybench.core.errors import DataError
from verifybench.core.verifier import Verifier
from verifybench.rewards.grader import Grader
from verifybench.rewards.outcome import Outcome
from verifybench.rewards.rollout import Rollout
from verifybench.rewards.settings import Settings


class Reward:
    """A `reward_func` with `Settings`."""

    def __init__(self, verifier: str | Verifier = "rules", **settings: Unpack[Settings]) -> None:
        self._grader = Grader("raise", False, verifier, **settings)

    def __call__(
        self, queries: Sequence[str], prompts: Sequence[str], labels: Sequence[object], **_: object
    ) -> dict[str, Any]:
        return as_reply(self._grader.grade(as_rollouts(queries, prompts, labels)))


def as_rollouts(
    queries: Sequence[object], prompts: Sequence[object], labels: Sequence[object]
) -> list[Rollout]:
    if not 0 < len(queries) == len(prompts) == len(labels):
        raise DataError(
            f"There are {len(queries)} queries, {len(prompts)} prompts and {len(labels)} labels. "
            "Send at least one query, with a prompt and a label for each."
        )
    return [
        Rollout(prompt, query, label, includes_prompt=True)
        for query, prompt, label in zip(queries, prompts, labels, strict=True)
    ]


def as_reply(outcomes: Sequence[Outcome]) -> dict[str, Any]:
    """Numbers for one query, which is how the trainer asks and reads; lists for several."""

    def shaped(values: list[Any]) -> Any:
        return values[0] if len(values) == 1 else values

    rewards = shaped([outcome.reward for outcome in outcomes])
    signals = [outcome.signals() for outcome in outcomes]
    logs = {name: shaped([flags[name] for flags in signals]) for name in signals[0]}
    return {"rewards": rewards, "scores": rewards, "extra_logs": logs}


reward_func = Reward()
