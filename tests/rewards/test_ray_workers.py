"""The adapters in a real Ray actor, called as verl's workers call them: in threads of a loop."""

import json
import subprocess
import sys

from support.real_server import skip_without

DRIVER = r"""
import asyncio, json
from functools import partial
from types import SimpleNamespace

from verifybench.rewards import openrlhf, slime, trl, verl
from verifybench.runs.cluster import connect

connect("local")
import ray

@ray.remote(num_cpus=0)
class Worker:
    async def grade(self, text, score, reward, reward_func, slime_reward):
        sample = SimpleNamespace(prompt="Q ", response=text, label="1/2")
        return [
            (await asyncio.to_thread(score, "", text, "1/2"))["score"],
            (await asyncio.to_thread(reward, ["Q "], [text], answer=["1/2"]))[0],
            (await asyncio.to_thread(reward_func, ["Q " + text], ["Q "], ["1/2"]))["rewards"],
            await slime_reward(None, sample),
        ]

score = partial(verl.compute_score, verifier="math-verify", workers=1)
worker = Worker.remote()
calls = [
    worker.grade.remote(text, score, trl.reward, openrlhf.reward_func, slime.reward)
    for text in [r"\boxed{0.5}", r"\boxed{0.6}"] * 4
]
print(json.dumps(ray.get(calls, timeout=400)))
"""


def test_every_adapter_in_an_actor(tmp_path):
    skip_without("ray", "math_verify")
    done = subprocess.run(
        [sys.executable, "-c", DRIVER], cwd=tmp_path, capture_output=True, text=True, timeout=600
    )
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout.splitlines()[-1]) == [[1] * 4, [0] * 4] * 4
