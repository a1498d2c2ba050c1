"""Time and memory of whole commands on many distinct rows.

    python benchmarks/scale.py DATA_FOLDER growth   eval, audit and build at 30,000 and 300,000 rows
    python benchmarks/scale.py DATA_FOLDER paper    audit of 1.45 million rows, on 1 and 2 cores

The rows are variations of DATA_FOLDER/rollouts.jsonl, written to a temporary folder. `paper` needs
about 8 GB there. Linux only, as it pins each run to its cores.
"""

import argparse
import json
import os
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from itertools import count, islice
from pathlib import Path
from typing import NamedTuple

import psutil

from verifybench import verify

EVERY_ROW_A_CANDIDATE = "[standard]\ncandidates_per_type = 10_000_000\n"
GROWTH_SIZES = (30_000, 300_000)
PAPER_SIZE = 1_450_000
VERIFY_SAMPLE = 100_000


class Cost(NamedTuple):
    wall: float
    cpu: float
    megabytes: float
    """The peak of the summed resident memory of the command and its workers."""
    output: str


def varied(folder):
    """The rollouts over and over, each round with questions and completions of its own.

    A crude substring check stands in for a trainer's logged reward, and for a label.
    """
    with (folder / "rollouts.jsonl").open(encoding="utf-8") as file:
        rollouts = [json.loads(line) for line in file]
    for turn in count():
        for number, row in enumerate(rollouts):
            is_near_end = row["answer"] in row["completion"][-40:]
            yield row | {
                "question_id": f"{row['question_id']}/{turn}",
                "question": f"Round {turn}. {row['question']}",
                "completion": row["completion"].replace(" ", f" (take {turn}-{number}) ", 1)
                if " " in row["completion"]
                else f"Take {turn}-{number}.\n{row['completion']}",
                "reward": int(is_near_end),
                "gold_correct": is_near_end,
            }


def write_rows(folder, size, path):
    with path.open("w", encoding="utf-8") as file:
        file.writelines(json.dumps(row) + "\n" for row in islice(varied(folder), size))


def measure(arguments, cores, out):
    command = [sys.executable, "-m", "verifybench", *map(str, arguments), "--out", out, "--json"]
    allowed = sorted(os.sched_getaffinity(0))[:cores]
    os.sync()
    before, started, peak = children_cpu(), time.perf_counter(), 0
    with tempfile.TemporaryFile("w+") as output:
        process = psutil.Popen(
            command, stdout=output, preexec_fn=lambda: os.sched_setaffinity(0, allowed)
        )
        while process.poll() is None:
            with suppress(psutil.NoSuchProcess):
                family = [process, *process.children(recursive=True)]
                peak = max(peak, sum(member.memory_info().rss for member in family))
            time.sleep(0.1)
        wall = time.perf_counter() - started
        if process.returncode:
            raise subprocess.CalledProcessError(process.returncode, command)
        shutil.rmtree(out)
        output.seek(0)
        return Cost(wall, children_cpu() - before, peak / 1e6, output.read())


def children_cpu():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def verify_seconds_a_row(folder):
    """The CPU time of `verify` alone, in a plain loop."""
    rows = list(islice(varied(folder), VERIFY_SAMPLE))
    started = time.process_time()
    for row in rows:
        verify(row["answer"], row["completion"], row["question"])
    return (time.process_time() - started) / len(rows)


def growth(folder, scratch, _):
    rows, config = scratch / "rows.jsonl", scratch / "build.toml"
    config.write_text(EVERY_ROW_A_CANDIDATE)
    commands = {
        "eval": ["eval", rows, "-v", "rules"],
        "audit": ["audit", rows, "-v", "rules"],
        "build": ["build", config, "--pool", rows, "--model-labelled"],
    }
    for size in GROWTH_SIZES:
        write_rows(folder, size, rows)
        for name, arguments in commands.items():
            cost = measure(arguments, 2, scratch / "out")
            print(
                f"{name:6}{size:>9,} rows {cost.wall:6.1f} s {cost.megabytes:6.0f} MB", flush=True
            )


def paper(folder, scratch, size):
    rows = scratch / "rows.jsonl"
    write_rows(folder, size, rows)
    print(f"{size:,} rows, {rows.stat().st_size / 1e9:.1f} GB")
    walls = []
    for cores in (1, 2):
        # The machine's speed drifts, so the plain loop is timed on both sides of the run.
        before = verify_seconds_a_row(folder)
        cost = measure(["audit", rows, "-v", "rules"], cores, scratch / "out")
        alone = size * (before + verify_seconds_a_row(folder)) / 2
        audit = json.loads(cost.output)
        in_run = size * audit["verifiers"][0]["seconds_per_row"]
        walls.append(cost.wall)
        print(
            f"{cores} core(s): {cost.wall:.0f} s, {cost.megabytes:.0f} MB, "
            f"{audit['disputed_rows']:,} disagreements, {cost.cpu:.0f} s CPU; of that, verify "
            f"{in_run:.0f} s as timed in the run, or {alone:.0f} s in a plain loop",
            flush=True,
        )
    print(f"Two cores give {walls[0] / walls[1]:.2f} times one.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folder", type=Path)
    parser.add_argument("benchmark", choices=["growth", "paper"])
    parser.add_argument("--rows", type=int, default=PAPER_SIZE, help="for `paper`")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        run = {"growth": growth, "paper": paper}[options.benchmark]
        run(options.folder, Path(scratch), options.rows)
