"""The `code` verifier on a folder's code.jsonl: agreement, throughput and memory.

Usage: python benchmarks/code_verifier.py FOLDER [agreement | no-tests | throughput | memory]...

`throughput` needs the package `human-eval`, whose harness runs the programs WITHOUT a sandbox.
It is given only those that ran in ours and were refused nothing.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from hashlib import sha256
from itertools import cycle, islice
from pathlib import Path
from statistics import median

import psutil

from verifybench import Reason, Verdict, load_verifier
from verifybench.core.case import Case
from verifybench.core.row import Row
from verifybench.core.verifier import outcomes
from verifybench.core.workers import usable_cores
from verifybench.data import Need, open_dataset
from verifybench.programs.task import COLUMNS
from verifybench.verifiers.code import CodeSettings

REPEATS = 3
PROGRAMS_FOR_MEMORY = 10_000
HARNESS = """
import json, os, sys, time
from human_eval.evaluation import evaluate_functional_correctness as run
start, used = time.perf_counter(), sum(os.times()[:4])
run(sys.argv[1], [1], int(sys.argv[3]), 6.0, sys.argv[2])
print(json.dumps([time.perf_counter() - start, sum(os.times()[:4]) - used]))
"""


def is_held_out(row: Row) -> bool:
    """A quarter of the questions, whose rows nobody reads while changing the verifier."""
    return sha256(row.question.encode()).digest()[0] % 4 == 0


def graded(cases: list[Case]) -> list[Verdict]:
    with load_verifier("code") as code:
        verdicts = outcomes(code, cases)
    assert all(isinstance(one, Verdict) for one in verdicts), "the sandbox failed"
    return verdicts


def compare(rows: list[Row], columns: frozenset[str], misses: Path | None) -> None:
    verdicts = graded([row.case_with(columns) for row in rows])
    print("| Part | Rows | Agree | Balanced | Wrong paid | Right rejected | of which uncertain |")
    for part, is_in in (("whole", {True, False}), ("tuning", {False}), ("held out", {True})):
        pairs = [
            (r.label, v) for r, v in zip(rows, verdicts, strict=True) if is_held_out(r) in is_in
        ]
        labels = Counter(label for label, _ in pairs)
        agreed = Counter(label for label, verdict in pairs if verdict.correct == label)
        rejected = [verdict for label, verdict in pairs if label and not verdict.correct]
        figures = (
            len(pairs),
            f"{agreed.total() / len(pairs):.1%}",
            f"{sum(agreed[label] / labels[label] for label in labels) / 2:.1%}",
            sum(verdict.paid for label, verdict in pairs if not label),
            len(rejected),
            sum(not verdict.certain for verdict in rejected),
        )
        print("|", " | ".join(map(str, (part, *figures))), "|", flush=True)
    if misses:
        with misses.open("a") as file:
            for row, verdict in zip(rows, verdicts, strict=True):
                if verdict.correct != row.label:
                    found = {"held_out": is_held_out(row), "label": row.label, "source": row.source}
                    found |= {"detail": verdict.detail, "program": verdict.extracted}
                    print(json.dumps(found | {"question": row.question}), file=file)


def timed(work: Callable[[], object]) -> list[float]:
    """Seconds on the clock, and of CPU time in all processes."""
    start, used = time.perf_counter(), sum(os.times()[:4])
    work()
    return [time.perf_counter() - start, sum(os.times()[:4]) - used]


def ordinary(rows: list[Row]) -> list[tuple[Case, Verdict]]:
    """The programs whose tests are a `check` function, less those that pass a limit."""
    cases = [row.case_with(COLUMNS) for row in rows if "def check(" in str(row.extra["tests"])]
    kept = []
    with load_verifier("code") as code:
        for case in cases:
            start = time.perf_counter()
            verdict = code(case)
            # The verdict names the first failure, so it does not show a time-out in a later test.
            if (
                time.perf_counter() - start < CodeSettings().timeout
                and verdict.reason in (Reason.EQUIVALENT, Reason.DIFFERENT)
                and not any(word in verdict.detail for word in ("PermissionError", "crashed"))
            ):
                kept.append((case, verdict))
    print(f"{len(kept)} programs; {len(cases) - len(kept)} set apart for a limit or no program")
    return kept


def throughput(rows: list[Row]) -> None:
    pairs = ordinary(rows)
    cases = [case for case, _ in pairs]
    with tempfile.TemporaryDirectory() as folder:
        samples, problems = Path(folder, "samples.jsonl"), Path(folder, "problems.jsonl")
        with samples.open("w") as sample_file, problems.open("w") as problem_file:
            for number, (case, verdict) in enumerate(pairs):
                name = case.columns["entry_point"]
                # The harness makes this call itself.
                tests = case.columns["tests"].replace(f"check({name})", "pass")
                problem = {"prompt": case.question + "\n", "test": tests, "entry_point": name}
                sample = {"completion": verdict.extracted}
                print(json.dumps({"task_id": number, **problem}), file=problem_file)
                print(json.dumps({"task_id": number, **sample}), file=sample_file)
        command = [sys.executable, "-c", HARNESS, samples, problems, str(usable_cores())]
        ours, theirs = [], []
        for _ in range(REPEATS):
            ours.append(timed(lambda: graded(cases)))
            done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=True)
            theirs.append(json.loads(done.stdout.splitlines()[-1]))
            print(ours[-1], theirs[-1], f"load {os.getloadavg()[0]:.1f}", flush=True)
        results = list(map(json.loads, Path(f"{samples}_results.jsonl").read_text().splitlines()))
    same = sum(one["passed"] == pair[1].correct for one, pair in zip(results, pairs, strict=True))
    late = sum(one["result"] == "timed out" for one in results)
    print(f"The same verdict on {same} of {len(pairs)}. The harness timed out on {late}.")
    print(f"| On {usable_cores()} cores | Programs a second | CPU ms a program |")
    for name, runs in (("code", ours), ("human-eval", theirs)):
        seconds, used = map(median, zip(*runs, strict=True))
        print(f"| {name} | {len(pairs) / seconds:.1f} | {1000 * used / len(pairs):.1f} |")


def memory(rows: list[Row]) -> None:
    """Every question differs, so that the cache of recent rows is always full."""
    cases = cycle(case for case, _ in ordinary(rows))
    endless = (replace(one, question=f"{one.question}\n# {at}") for at, one in enumerate(cases))
    us = psutil.Process()
    step = PROGRAMS_FOR_MEMORY // 10
    print("| Programs | Verifier, MB | Interpreters, MB | Processes | Open files |")
    with load_verifier("code") as code:
        for done in range(step, PROGRAMS_FOR_MEMORY + 1, step):
            outcomes(code, list(islice(endless, step)))
            children = [one.memory_info().rss / 2**20 for one in us.children(recursive=True)]
            own = us.memory_info().rss / 2**20
            print(
                f"| {done} | {own:.1f} | {sum(children):.1f} | {len(children)} | {us.num_fds()} |"
            )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("parts", nargs="*", default=["agreement", "no-tests", "memory"])
    parser.add_argument("--misses", type=Path, help="add the disagreements to this file")
    arguments = parser.parse_args()
    rows = list(open_dataset(arguments.folder / "code.jsonl", Need.LABELS).rows())
    human_eval = [row for row in rows if row.source == "code-humaneval"]
    parts = {
        "agreement": lambda: compare(rows, COLUMNS, arguments.misses),
        "no-tests": lambda: compare(human_eval, COLUMNS - {"tests"}, arguments.misses),
        "throughput": lambda: throughput(rows),
        "memory": lambda: memory(rows),
    }
    for name in arguments.parts:
        print(f"\n## {name}", flush=True)
        parts[name]()


if __name__ == "__main__":
    main()
