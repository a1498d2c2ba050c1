"""CPU time of the rules beside math-verify's, on the same rows in one process.

Usage: python benchmarks/speed.py FOLDER [--repeats N] [--most ROWS]

Each repeat is a new process, so nothing is cached from the one before. There, each verifier first
grades a few made-up cases, so that imports are not timed. Then the two take turns on blocks of
rows, so that both meet the same load, and each sees every row once.
"""

import argparse
import gc
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from pathlib import Path
from statistics import median

from verifybench import FailureError, verify
from verifybench.core.case import Case, alternatives
from verifybench.data.columns import Need
from verifybench.data.dataset import open_dataset
from verifybench.verifiers.math_verify_call import math_verify_verdict

FILES = ("verifybench-hard", "hardverify-math", "rollouts")
BLOCK = 50
WARM_UP = [
    Case("", r"\frac{\sqrt{2}}{2}", r"So $\boxed{2^{-1/2}}$."),
    Case("", "x^2 - 1", r"The answer is $(x - 1)(x + 1)$."),
    Case("", r"90 \text{ minutes}", "The answer is 1.5 hours."),
]


def rules(case: Case) -> None:
    verify(case.reference, case.completion, case.question)


def math_verify(case: Case) -> None:
    with suppress(FailureError):
        math_verify_verdict(case.question, alternatives(case.reference)[0], case.completion)


def cpu_seconds(verifier: Callable[[Case], None], cases: Sequence[Case]) -> float:
    gc.collect()  # Neither pays for the other's garbage.
    start = time.process_time()
    for case in cases:
        verifier(case)
    return time.process_time() - start


def load(path: Path, most: int | None) -> list[Case]:
    cases = [row.case for row in open_dataset(path, Need.COMPLETIONS).rows()]
    return cases[:: max(1, len(cases) // (most or len(cases)))]


def one_repeat(files: list[list[Case]]) -> list[tuple[float, float]]:
    """For each file, the milliseconds a row of the rules and of math-verify."""
    for verifier in (rules, math_verify):
        cpu_seconds(verifier, WARM_UP)
    times = []
    for cases in files:
        ours = theirs = 0.0
        for start in range(0, len(cases), BLOCK):
            ours += cpu_seconds(rules, cases[start : start + BLOCK])
            theirs += cpu_seconds(math_verify, cases[start : start + BLOCK])
        times.append((1000 * ours / len(cases), 1000 * theirs / len(cases)))
    return times


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--repeats", type=int, default=5)
    parser.add_argument("--most", type=int, help="use about this many evenly spaced rows a file")
    arguments = parser.parse_args()
    files = [load(arguments.folder / f"{name}.jsonl", arguments.most) for name in FILES]
    with ProcessPoolExecutor(1, max_tasks_per_child=1) as processes:
        repeats = list(processes.map(one_repeat, [files] * arguments.repeats))
    print("| Rows | Count | rules, ms a row | math-verify, ms a row | Median ratio | Range |")
    print("|---" + "|--:" * 5 + "|")
    for name, cases, times in zip(FILES, files, zip(*repeats, strict=True), strict=True):
        ours, theirs = map(median, zip(*times, strict=True))
        ratios = [slow / quick for quick, slow in times]
        print(
            f"| {name} | {len(cases):,} | {ours:.3f} | {theirs:.1f} | {median(ratios):.0f} "
            f"| {min(ratios):.0f}–{max(ratios):.0f} |"
        )


if __name__ == "__main__":
    main()
