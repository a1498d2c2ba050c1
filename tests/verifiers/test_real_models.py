"""Real models, served and local. They are too small to judge well, so no accuracy is asserted."""

from contextlib import closing

import pytest
from support.judging import failure_of, said
from support.real_server import SMALL_MODEL, skip_without

from verifybench import evaluate, load_verifier
from verifybench.core.case import Case
from verifybench.core.errors import ProviderError
from verifybench.core.failure import Cause
from verifybench.models import load_model

CLASSIFIER = "cross-encoder/ms-marco-MiniLM-L6-v2"
QUESTION = "What is the capital of France?"
ROWS = [
    {"question": QUESTION, "reference": "Paris", "completion": completion, "label": label}
    for completion, label in [("The capital of France is Paris.", True), ("Bananas.", False)]
]


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def local():
    skip_without("torch", "transformers")
    import torch

    torch.set_num_threads(1)


@pytest.fixture(params=["served", "local"])
def judge(request):
    """A spec and its options."""
    if request.param == "local":
        request.getfixturevalue("local")
        return f"judge:local:{SMALL_MODEL}", {}
    server = request.getfixturevalue("real_server")
    return f"judge:{server.model}", {"base_url": server.url, "concurrency": 1}


@pytest.mark.parametrize("reference", [True, False])
def test_our_prompts_reach_a_real_model_and_a_cut_off_reply_is_a_failure(judge, reference):
    spec, options = judge
    (figures,) = evaluate(ROWS[:1], spec, reference=reference, max_tokens=2, **options).verifiers
    assert figures.failures_by_cause == {"cut_off": 1}
    assert figures.prompt_tokens > 200 and figures.completion_tokens == 2
    assert figures.uses_reference is reference


def test_a_real_model_reaches_verdicts(judge, tmp_path):
    spec, options = judge
    prompt = tmp_path / "prompt.txt"
    prompt.write_text('Answer Yes or No. Does "{completion}" mention {answer}?')
    (figures,) = evaluate(ROWS, spec, prompt=prompt, max_tokens=60, **options).verifiers
    assert figures.verdicts_by_reason == {"judged": 2}


def test_a_real_server_without_the_model_stops_the_run(real_server):
    with pytest.raises(ProviderError, match="absent"):
        evaluate(ROWS, "judge:./absent", base_url=real_server.url, retries=0)


def test_local_samples_differ_repeat_and_leave_the_callers_random_state_alone(local):
    import torch

    options = {"temperature": 1.5, "max_tokens": 6, "cache": False}
    with closing(load_model(f"local:{SMALL_MODEL}", options=options)) as model:
        model.start()
        state = torch.get_rng_state()
        texts = [model(said("Name a thing."), sample).text for sample in (0, 1, 0)]
        assert texts[0] == texts[2] != texts[1]
        assert torch.equal(state, torch.get_rng_state())
        assert failure_of(model, said("word " * 9000)).cause is Cause.CONTEXT_OVERFLOW


def test_a_real_classifier_ranks_a_pair(local):
    (figures,) = evaluate(ROWS, f"reward:local:{CLASSIFIER}").verifiers
    assert (figures.pairwise, figures.total_count, figures.total_correct) == (True, 1, 1)


def test_a_classifier_never_cuts_a_text(local):
    verifier = load_verifier(f"reward:local:{CLASSIFIER}")
    assert failure_of(verifier, Case(QUESTION, "", "word " * 600)).cause is Cause.CONTEXT_OVERFLOW


def test_a_model_of_another_kind_is_refused_not_given_random_weights(local):
    with pytest.raises(ProviderError, match="not the kind of model"):
        load_verifier(f"reward:local:{SMALL_MODEL}").start()


def test_a_folder_is_known_by_its_files(local, tmp_path):
    (tmp_path / "checkpoint").mkdir()
    before = load_model("local:checkpoint").identity()
    (tmp_path / "checkpoint" / "model.safetensors").write_text("new")
    model = load_model("local:checkpoint")
    assert model.identity() != before
    with pytest.raises(ProviderError, match="Can't load"):
        model.start()
