"""Running the command as a user does, on small files."""

import json
import subprocess
import sys
import time

COMMAND = [sys.executable, "-m", "verifybench"]


def run(*arguments, cwd, **settings):
    command = [*COMMAND, *map(str, arguments)]
    return subprocess.run(command, cwd=cwd, capture_output=True, text=True, timeout=300, **settings)


def run_json(*arguments, cwd):
    done = run(*arguments, "--json", cwd=cwd)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def write_jsonl(path, records):
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return path


def read_jsonl(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").split("\n") if line]


def sums(count):
    """Labelled rows, two to a question; those with an even number are right."""
    return [
        {
            "question": f"What is {number // 2} + 1?",
            "reference": str(number // 2 + 1),
            "completion": str(number // 2 + 1 + number % 2),
            "label": number % 2 == 0,
        }
        for number in range(count)
    ]


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.02)


def line_count(path):
    return path.read_bytes().count(b"\n") if path.exists() else 0
