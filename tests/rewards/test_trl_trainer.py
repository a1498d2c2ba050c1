"""A real GRPOTrainer, on the CPU."""

import math

import pytest
from support.real_server import SMALL_MODEL, skip_without

from verifybench.data import Need, open_dataset
from verifybench.rewards.trl import reward


@pytest.fixture
def make_trainer(tmp_path, monkeypatch):
    skip_without("torch", "trl")
    from huggingface_hub import constants

    monkeypatch.setattr(constants, "HF_HUB_DISABLE_TELEMETRY", True)
    import torch
    from datasets import Dataset
    from trl import GRPOConfig, GRPOTrainer

    def make(rows):
        config = GRPOConfig(
            str(tmp_path),
            use_cpu=True,
            bf16=False,
            max_completion_length=12,
            num_generations=4,
            per_device_train_batch_size=4,
            max_steps=len(rows),
            shuffle_dataset=False,
            logging_steps=1,
            log_completions=True,
            save_strategy="no",
            report_to="none",
            seed=0,
            temperature=0.7,
        )
        return GRPOTrainer(SMALL_MODEL, reward, config, Dataset.from_list(rows))

    # Several threads spin against each other when other tests share the cores.
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    yield make
    torch.set_num_threads(threads)


def row(question, answer):
    return {"prompt": [{"role": "user", "content": question}], "answer": answer}


def test_training_takes_steps_and_leaves_a_log_that_audit_reads(make_trainer, tmp_path):
    rows = [row(f"What is {number} + 2?", str(number + 2)) for number in (2, 3, 4)]
    trainer = make_trainer([*rows, row("What is 5 + 2?", None)])
    trainer.train()

    *steps, skipped = trainer.state.log_history[:4]
    assert [step["verifybench_rules/failed"] for step in (*steps, skipped)] == [0, 0, 0, 1]
    mixed = [0 < step["rewards/verifybench_rules/mean"] < 1 for step in steps]
    assert any(mixed)
    assert [step["grad_norm"] > 0 for step in steps] == mixed
    assert skipped["grad_norm"] == 0
    assert math.isfinite(skipped["loss"])

    dump = tmp_path / "completions" / "completions_00001.parquet"
    logged = list(open_dataset(dump, Need.COMPLETIONS).rows())
    assert [(one.question, one.reference) for one in logged] == [("What is 2 + 2?", "4")] * 4
    again = reward(["What is 2 + 2?"] * 4, [one.completion for one in logged], answer=[4] * 4)
    assert [one.logged_reward for one in logged] == again


def test_thinking_that_the_trainers_template_opens_is_noticed(make_trainer):
    asked = row("What is 2 + 2?", "4")
    trainer = make_trainer([asked])
    tokenizer = trainer.processing_class
    texts = [r"Maybe \boxed{4}", r"Hm.</think>It is \boxed{4}"]

    def rewards():
        completions = [[{"role": "assistant", "content": text}] for text in texts]
        ids = tokenizer(texts)["input_ids"]
        scores = trainer._calculate_rewards([asked] * 2, [asked["prompt"]] * 2, completions, ids)
        return scores.flatten().tolist()

    assert rewards() == [1, 1]
    tokenizer.chat_template += "{% if add_generation_prompt %}<think>\n{% endif %}"
    assert rewards() == [0, 1]
