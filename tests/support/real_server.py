"""A real OpenAI-compatible server: `transformers serve` with a very small model."""

import os
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from importlib.util import find_spec
from typing import NamedTuple

import pytest

SMALL_MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
_START_SECONDS = 600


class RealServer(NamedTuple):
    url: str
    model: str = SMALL_MODEL


def skip_without(*modules):
    if missing := [module for module in modules if find_spec(module) is None]:
        pytest.skip(f'needs {", ".join(missing)}: pip install ".[dev]"')


@contextmanager
def running_server(log_path):
    """The server at $VERIFYBENCH_TEST_SERVER, or else one that lasts as long as this block."""
    if url := os.environ.get("VERIFYBENCH_TEST_SERVER"):
        yield RealServer(url)
        return
    skip_without("torch", "transformers", "accelerate", "fastapi", "uvicorn")
    port = free_port()
    command = [sys.executable, "-m", "transformers.cli.transformers", "serve", SMALL_MODEL]
    command += ["--host", "127.0.0.1", "--port", str(port), "--dtype", "float32"]
    # torch's threads spin while they wait for each other, which is ruinous beside other tests.
    variables = os.environ | {"HF_HUB_DISABLE_UPDATE_CHECK": "1", "OMP_NUM_THREADS": "1"}
    with (
        log_path.open("w") as log,
        subprocess.Popen(command, stdout=log, stderr=log, env=variables) as process,
    ):
        try:
            deadline = time.monotonic() + _START_SECONDS
            while not _is_listening(port):
                if process.poll() is not None or time.monotonic() > deadline:
                    pytest.fail(f"transformers serve did not start:\n{log_path.read_text()}")
                time.sleep(0.2)
            yield RealServer(f"http://127.0.0.1:{port}/v1")
        finally:
            process.kill()


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def _is_listening(port):
    with socket.socket() as client:
        return client.connect_ex(("127.0.0.1", port)) == 0
