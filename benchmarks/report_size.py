"""The size of the report, and the time and memory that `verifybench report` takes.

python benchmarks/report_size.py 30000 300000 1450000

The rows are the starter set's, repeated. Two stand-in verifiers each miss a tenth of them.
"""

import argparse
import os
import subprocess
import sys
import zlib
from collections.abc import Iterator
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import msgspec

from verifybench.core.case import Case
from verifybench.core.row import Row
from verifybench.core.verdict import Verdict
from verifybench.core.verifier import Verifier
from verifybench.core.workers import start_workers
from verifybench.data import Need, open_dataset
from verifybench.runs.grading import grade
from verifybench.runs.runner import Runner
from verifybench.runs.source import Source


class Careless(Verifier):
    def __init__(self, name: str, labels: dict[str, bool | None]) -> None:
        self.name = name
        self._labels = labels

    def __call__(self, case: Case) -> Verdict:
        slips = zlib.crc32(f"{self.name}{case.question}".encode()) % 10 == 0
        return Verdict(self._labels[case.completion] != slips, extracted=case.completion[-12:])

    def identity(self) -> dict[str, Any]:
        return {"kind": self.name}


def make_run(path: Path, count: int) -> None:
    starter = list(open_dataset("starter", Need.LABELS).rows())

    def rows() -> Iterator[Row]:
        for number, row in enumerate(islice(cycle(starter), count)):
            yield msgspec.structs.replace(row, question=f"{number // 2}. {row.question}")

    labels = {row.completion: row.label for row in starter}
    verifiers = [Careless(name, labels) for name in ("first", "second")]
    grade(Source("repeated", rows, str), verifiers, path, Runner(workers=1))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("counts", type=int, nargs="+", metavar="ROWS")
    for count in parser.parse_args().counts:
        with TemporaryDirectory() as folder:
            run, page = Path(folder, "run"), Path(folder, "report.html")
            # In another process, because a child's peak memory starts from its parent's.
            with start_workers(1) as worker:
                worker.submit(make_run, run, count).result()
            command = [sys.executable, "-m", "verifybench", "report", str(run), "-o", str(page)]
            child = subprocess.Popen(command, stdout=subprocess.DEVNULL)
            usage = os.wait4(child.pid, 0)[2]
            print(
                f"{count:,} rows: page {page.stat().st_size / 1e6:.1f} MB, "
                f"CPU {usage.ru_utime + usage.ru_stime:.1f} s, peak {usage.ru_maxrss / 1e3:.0f} MB"
            )


if __name__ == "__main__":
    main()
