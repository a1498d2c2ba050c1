import json
import os
import subprocess
import sys
import threading
from collections import Counter, defaultdict
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from support.data_files import read
from support.real_server import free_port

from verifybench.core.answer_types import AnswerSubtype, AnswerType
from verifybench.core.errors import DataError
from verifybench.data import Need

PINNED = "05017ea8e105ec161dd562108d1f24e000050bac"
HUB_FILES = {
    f"/datasets/ZJU-REAL/VerifyBench/resolve/{PINNED}/verify_bench.jsonl": "standard",
    f"/datasets/ZJU-REAL/VerifyBench/resolve/{PINNED}/verify_bench_hard.jsonl": "hard",
    "/datasets/team/pool/resolve/main/data/test.jsonl": "latest",
    "/datasets/team/pool/resolve/v1/old.jsonl": "tagged",
}
OPEN_EACH = """
import json, sys
from verifybench.core.errors import DataError
from verifybench.data import Need, open_dataset
for data in sys.argv[1:]:
    try:
        dataset = open_dataset(data, Need.LABELS)
        print(json.dumps([dataset.name, dataset.official, next(dataset.rows()).reference]))
    except DataError as error:
        print(json.dumps(str(error)))
"""


class Hub(BaseHTTPRequestHandler):
    def do_HEAD(self):
        word = HUB_FILES.get(self.path)
        body = json.dumps({"answer": word, "completion": "", "gold_correct": False}).encode()
        self.send_response(200 if word else 404)
        self.send_header("X-Repo-Commit", PINNED)
        self.send_header("ETag", f'"{word}"')
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        return body

    def do_GET(self):
        self.wfile.write(self.do_HEAD())

    def log_message(self, *_):
        pass


@pytest.fixture
def open_each(tmp_path):
    """Opens data in a new process, since huggingface_hub reads its settings on import."""
    server = HTTPServer(("127.0.0.1", 0), Hub)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    env = {name: value for name, value in os.environ.items() if not name.startswith("HF_")} | {
        "HF_HOME": str(tmp_path),
        "HF_ENDPOINT": f"http://127.0.0.1:{server.server_port}",
        "HF_HUB_DISABLE_TELEMETRY": "1",
        "no_proxy": "127.0.0.1",
    }

    def run(*names, offline=False, **variables):
        output = subprocess.check_output(
            [sys.executable, "-c", OPEN_EACH, *names],
            env=env | {"HF_HUB_OFFLINE": str(int(offline))} | variables,
            stderr=subprocess.STDOUT if variables else None,
        )
        return [json.loads(line) for line in output.splitlines()]

    yield run
    server.shutdown()
    server.server_close()


def test_official_sets_download_at_the_pinned_revision_then_work_offline(open_each):
    expected = [
        ["verifybench", "verifybench", "standard"],
        ["verifybench-hard", "verifybench-hard", "hard"],
    ]
    assert open_each("verifybench", "verifybench-hard") == expected
    assert open_each("verifybench", "verifybench-hard", offline=True) == expected


def test_offline_with_nothing_cached_says_how_to_pass_a_file(open_each):
    (message,) = open_each("verifybench", offline=True)
    assert "verify_bench.jsonl" in message
    assert "pass the file's path" in message


def test_a_hub_that_is_out_of_reach_is_not_retried_and_the_cache_still_serves(open_each):
    dead = {"HF_ENDPOINT": f"http://127.0.0.1:{free_port()}"}
    open_each("verifybench")
    # Retries would be logged, as further lines.
    cached, message = open_each("verifybench", "verifybench-hard", **dead)
    assert cached == ["verifybench", "verifybench", "standard"]
    assert "pass the file's path" in message


def test_hub_addresses(open_each):
    files = ["/data/test.jsonl", "@v1/old.jsonl", "/absent.jsonl"]
    latest, tagged, absent = open_each(*(f"hf://datasets/team/pool{file}" for file in files))
    assert (latest, tagged) == (["test.jsonl", "", "latest"], ["old.jsonl", "", "tagged"])
    assert "Can't get absent.jsonl" in absent


def test_a_hub_address_needs_a_file():
    with pytest.raises(DataError, match="OWNER/NAME"):
        read("hf://datasets/team/pool")


def test_starter_is_balanced_and_says_who_labelled_it():
    rows = read("starter")
    labels = defaultdict(list)
    for row in rows:
        labels[row.question_id, row.question, row.reference].append(row.label)
    assert len(labels) == len({row.question for row in rows}) == 120
    assert all(sorted(pair) == [False, True] for pair in labels.values())
    assert {row.answer_subtype for row in rows} == set(AnswerSubtype)
    assert min(Counter(row.answer_type for row in rows)[kind] for kind in AnswerType) >= 56
    assert all(row.model_labelled for row in rows)


@pytest.mark.parametrize(
    ("name", "need", "count"),
    [("main", Need.LABELS, 297), ("hard", Need.LABELS, 150), ("questions", Need.QUESTIONS, 486)],
)
def test_released_rows_fall_under_the_official_types(shared, name, need, count):
    rows = read(shared / "data" / f"verifybench-{name}.jsonl", need)
    assert len(rows) == count
    assert all(AnswerSubtype(row.answer_subtype).answer_type == row.answer_type for row in rows)
