"""Run hostile inputs through the rules in a worker thread, and check that time grows linearly.

Usage: python benchmarks/stress.py STRESS_INPUTS.py

That file's `cases()` yields (name, reference, completion, expected verdict or None).
Exits with 1 if a verdict is wrong or a limit is passed.
"""

import argparse
import runpy
import sys
import time
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

from verifybench import verify

MOST_SECONDS = 0.25
MOST_MEGABYTES = 200
LENGTHS = (100_000, 1_000_000, 10_000_000)
FILLINGS = ("Then $x = 3$, so we go on. ", "\\boxed{", "the answer is ", "<think>a</think>", "{}")


def timed(reference: str, completion: str) -> tuple[bool, float]:
    start = time.thread_time()
    correct = verify(reference, completion).correct
    return correct, time.thread_time() - start


def megabytes(reference: str, completion: str) -> float:
    """Peak memory allocated by Python. Tracing is slow, so it has a call of its own."""
    tracemalloc.start()
    verify(reference, completion)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("inputs")
    cases = runpy.run_path(parser.parse_args().inputs)["cases"]
    results = []
    with ThreadPoolExecutor(1) as worker:
        for name, reference, completion, expected in cases():
            correct, seconds = worker.submit(timed, reference, completion).result()
            right = expected in (None, correct)
            results.append((name, right, seconds, megabytes(reference, completion)))
    faults = [
        name
        for name, right, seconds, memory in results
        if not right or seconds > MOST_SECONDS or memory > MOST_MEGABYTES
    ]
    slowest, largest = (max(results, key=lambda result: result[index]) for index in (2, 3))
    print(f"{len(results)} inputs, faults: {', '.join(faults) or 'none'}")
    print(f"Slowest: {slowest[0]}, {slowest[2] * 1000:.0f} ms")
    print(f"Most memory: {largest[0]}, {largest[3]:.1f} MB")
    print("Milliseconds at", ", ".join(f"{length:,}" for length in LENGTHS), "characters:")
    for filling in FILLINGS:
        times = [timed("42", filling * (length // len(filling)))[1] for length in LENGTHS]
        print(f"  {filling!r:32}", *(f"{seconds * 1000:8.1f}" for seconds in times))
    sys.exit(bool(faults))


if __name__ == "__main__":
    main()
