"""Small helpers for the tests of models and model verifiers."""

import pytest

from verifybench.core.failure import FailureError
from verifybench.models import load_model

YES = "They agree.\nFinal Judgment: Yes"
NO = "They differ.\nFinal Judgment: No"


def said(text):
    return [{"role": "user", "content": text}]


def model_on(server, **options):
    return load_model("small", options={"base_url": server.url, "retries": 0, **options})


def failure_of(function, *arguments, **keywords):
    with pytest.raises(FailureError) as caught:
        function(*arguments, **keywords)
    return caught.value.failure


def in_turn(*responses):
    """A script that gives these responses in order, and then the last one for ever."""
    return lambda request: responses[min(request.number, len(responses) - 1)]


def fair_judge(request):
    """A script that compares the reference and the response of our own prompt, as text."""
    lines = request.prompt.split("\n")
    reference, response = (
        next((lines[at + 1] for at, line in enumerate(lines) if line.startswith(tag)), None)
        for tag in ("<reference-", "<response-")
    )
    return YES if reference == response else NO
