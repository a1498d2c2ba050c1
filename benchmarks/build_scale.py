"""Time and peak memory of `verifybench build` as the pool grows, with every row a candidate.

Usage: python benchmarks/build_scale.py FOLDER [--rows 30000 300000] [--hard]
"""

import argparse
import json
import os
import subprocess
import sys
from itertools import count, islice
from pathlib import Path
from tempfile import TemporaryDirectory

STANDARD = "[standard]\ncandidates_per_type = 10_000_000\n"
HARD = f"""
[verifiers.naive]
kind = "python"
function = {json.dumps(f"{Path(__file__).resolve()}:is_near_the_end")}

[hard]
candidates = 10_000_000
panel = ["rules", "naive"]
labeller = "rules"
"""


def is_near_the_end(question: str, reference: str, completion: str) -> bool:
    """A cheap second opinion, so that the panel has something to split on."""
    return reference in completion[-30:]


def write_pool(rollouts: Path, size: int, path: Path) -> None:
    """Repeat the rollouts, with every copy's questions numbered so that no two rows are alike."""
    rows = [json.loads(line) for line in rollouts.read_bytes().splitlines()]
    copies = (
        row | {"question": f"Set {copy}. {row['question']}", "question_id": ""}
        for copy in count()
        for row in rows
    )
    with path.open("w") as file:
        file.writelines(json.dumps(row) + "\n" for row in islice(copies, size))


def measure(rollouts: Path, size: int, settings: str) -> str:
    with TemporaryDirectory() as name:
        folder = Path(name)
        write_pool(rollouts, size, folder / "pool.jsonl")
        (folder / "build.toml").write_text(settings)
        command = [sys.executable, "-m", "verifybench", "build", "build.toml", "--out", "W"]
        command += ["--pool", "pool.jsonl", "--model-labelled", "--workers", "1"]
        with subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL) as process:
            _, status, usage = os.wait4(process.pid, 0)
        if status:
            sys.exit("The build failed.")
        disk = sum(path.stat().st_size for path in (folder / "W").rglob("*"))
    seconds = usage.ru_utime + usage.ru_stime
    figures = f"{seconds:.0f} | {1e6 * seconds / size:.0f} | {usage.ru_maxrss / 1024:.0f}"
    return f"| {size:,} | {figures} | {disk / 2**20:,.0f} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--rows", type=int, nargs="+", default=[30_000, 300_000])
    parser.add_argument("--hard", action="store_true", help="mine a panel's splits")
    given = parser.parse_args()
    print("| Pool rows | CPU seconds | µs a row | Peak memory (MB) | Workspace (MB) |")
    print("|---" * 5 + "|")
    for size in given.rows:
        settings = HARD if given.hard else STANDARD
        print(measure(given.folder / "rollouts.jsonl", size, settings), flush=True)


if __name__ == "__main__":
    main()
