"""verl's and OpenRLHF's own calling code, with a real tokenizer and scripted generations.

Neither is a dependency. docs/training.md has the command that installs enough of them.
"""

import asyncio
from importlib.util import find_spec
from types import SimpleNamespace

import numpy as np
import pytest
from support.real_server import SMALL_MODEL
from support.reward_server import reward_server

from verifybench.rewards import openrlhf, verl

QUESTION = r"What is 2 + 2? Write it as in \boxed{4}."
REPLIES = [r"It is \boxed{4}<|im_end|>", r"It is \boxed{5}<|im_end|>", "<|im_end|>"]


def needs(trainer):
    reason = f"needs {trainer}: see docs/training.md"
    return pytest.mark.skipif(find_spec(trainer) is None, reason=reason)


@pytest.fixture(scope="module")
def tokenizer():
    from transformers import AutoTokenizer

    return AutoTokenizer.from_pretrained(SMALL_MODEL)


async def verl_results(tokenizer, manager, path, truth="4", **reward_kwargs):
    import torch
    from omegaconf import OmegaConf
    from verl import DataProto
    from verl.trainer.ppo.reward import load_reward_manager

    function = {"path": path, "name": "compute_score", "reward_kwargs": reward_kwargs}
    reward = {
        "custom_reward_function": function,
        "reward_manager": {"source": "register", "name": manager},
    }
    loaded = load_reward_manager(OmegaConf.create({"reward": reward}), tokenizer)

    def data(reply):
        ids = torch.tensor([tokenizer.encode(reply)])
        columns = {
            "data_source": "sums",
            "reward_model": {"ground_truth": truth},
            "extra_info": {"question": QUESTION},
        }
        return DataProto.from_dict(
            {"responses": ids, "attention_mask": torch.ones_like(ids)},
            {name: np.array([value], dtype=object) for name, value in columns.items()},
        )

    return await asyncio.gather(*(loaded.run_single(data(reply)) for reply in REPLIES))


@needs("verl")
@pytest.mark.parametrize("manager", ["naive", "dapo"])
@pytest.mark.parametrize("path", ["pkg://verifybench.rewards.verl", verl.__file__])
def test_verl(tokenizer, manager, path):
    results = asyncio.run(verl_results(tokenizer, manager, path))
    assert [result["reward_score"] for result in results] == [1, 0, 0]
    assert [result["reward_extra_info"]["no_answer"] for result in results] == [0, 0, 1]


@needs("verl")
def test_verl_passes_settings(tokenizer):
    settings = {"truth": None, "verifier": "rules", "fallback": -1}
    results = asyncio.run(verl_results(tokenizer, "naive", verl.__file__, **settings))
    assert [result["reward_score"] for result in results] == [-1, -1, -1]


async def openrlhf_rewards(tokenizer, address, max_length=200, label="4"):
    from openrlhf.utils.agent import SingleTurnAgentExecutor

    executor = SingleTurnAgentExecutor(address)
    messages = [{"role": "user", "content": QUESTION}]
    prompt = tokenizer.apply_chat_template(messages, tokenize=False, add_generation_prompt=True)
    sampling = SimpleNamespace(max_tokens=20, logprobs=None)

    async def rollout(reply):
        async def generate(*_, **__):
            output = SimpleNamespace(token_ids=tokenizer.encode(reply), finish_reason="stop")
            return SimpleNamespace(outputs=[output])

        engine = SimpleNamespace(generate=generate)
        output = await executor.execute(prompt, label, sampling, max_length, tokenizer, engine)
        return output["reward"]

    return await asyncio.gather(*map(rollout, REPLIES))


@needs("openrlhf")
@pytest.mark.parametrize("max_length", [200, 36], ids=["whole prompt", "truncated prompt"])
def test_openrlhf_with_the_file(tokenizer, max_length):
    assert asyncio.run(openrlhf_rewards(tokenizer, openrlhf.__file__, max_length)) == [1, 0, 0]


@needs("openrlhf")
def test_openrlhf_without_a_label_gets_no_reward(tokenizer):
    assert asyncio.run(openrlhf_rewards(tokenizer, openrlhf.__file__, label="")) == [None] * 3


@needs("openrlhf")
def test_openrlhf_with_the_server_and_its_token(tokenizer):
    with reward_server("--workers", 1, token="test-token") as server:
        address = server.url.replace("://", "://trainer:test-token@") + "/openrlhf"
        assert asyncio.run(openrlhf_rewards(tokenizer, address)) == [1, 0, 0]
