"""A real `verifybench serve`, on a free loopback port."""

import json
import os
import subprocess
import tempfile
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import httpx
from support.commands import COMMAND
from support.real_server import skip_without


@dataclass
class RewardServer:
    url: str
    process: subprocess.Popen
    client: httpx.Client
    log: Path

    def post(self, path, body, **settings):
        # Python's own encoder, as the trainers use: it writes NaN and lone surrogates.
        return self.client.post(path, content=json.dumps(body), **settings)

    def metric(self, name, **labels):
        """The sum of the samples that have these labels."""
        from prometheus_client.parser import text_string_to_metric_families

        return sum(
            sample.value
            for family in text_string_to_metric_families(self.client.get("/metrics").text)
            for sample in family.samples
            if sample.name == name and labels.items() <= sample.labels.items()
        )


@contextmanager
def reward_server(*arguments, token=""):
    skip_without("fastapi", "fastapi_offline", "prometheus_client", "uvicorn")
    with tempfile.TemporaryDirectory() as folder:
        log = Path(folder) / "log"
        with (
            log.open("w") as errors,
            subprocess.Popen(
                [*COMMAND, "serve", "--port", "0", *map(str, arguments)],
                cwd=folder,
                env=os.environ | {"VERIFYBENCH_TOKEN": token},
                stdout=subprocess.PIPE,
                stderr=errors,
                text=True,
            ) as process,
        ):
            try:
                first_line = process.stdout.readline()
                assert "http://127.0.0.1:" in first_line, log.read_text()
                url = first_line.split()[-1]
                with httpx.Client(base_url=url, timeout=120, trust_env=False) as client:
                    yield RewardServer(url, process, client, log)
            finally:
                process.terminate()
