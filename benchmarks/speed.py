"""CPU time of the rules beside math-verify's, on the same rows in one process.

Usage: python benchmarks/speed.py FOLDER [--most ROWS]

Each verifier first grades a few made-up cases, so that imports are not timed. Then the two take
turns on blocks of rows, so that both meet the same load, and each sees every row once.
"""

import argparse
import gc
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--most", type=int, help="use about this many evenly spaced rows a file")
    arguments = parser.parse_args()
    for verifier in (rules, math_verify):
        cpu_seconds(verifier, WARM_UP)
    print("| Rows | Count | rules, ms a row | math-verify, ms a row | Ratio |")
    print("|---|---|---|---|---|")
    for name in FILES:
        rows = open_dataset(arguments.folder / f"{name}.jsonl", Need.COMPLETIONS).rows()
        cases = [row.case for row in rows]
        cases = cases[:: max(1, len(cases) // (arguments.most or len(cases)))]
        ours = theirs = 0.0
        for start in range(0, len(cases), BLOCK):
            ours += cpu_seconds(rules, cases[start : start + BLOCK])
            theirs += cpu_seconds(math_verify, cases[start : start + BLOCK])
        each = 1000 / len(cases)
        print(
            f"| {name} | {len(cases):,} | {ours * each:.3f} | {theirs * each:.1f} "
            f"| {theirs / ours:.0f} |"
        )


if __name__ == "__main__":
    main()
