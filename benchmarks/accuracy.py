"""Accuracy of the rules on each labelled file of a folder: whole, tuning and held-out rows.

Usage: python benchmarks/accuracy.py FOLDER
"""

import argparse
from collections import Counter
from hashlib import sha256
from pathlib import Path

from verifybench import verify
from verifybench.data.columns import Need
from verifybench.data.dataset import open_dataset

FILES = ("verifybench-main", "verifybench-hard", "hardverify-math", "evouna-trivia", "near-misses")
WHOLLY_READ = {"hardverify-math"}
"""Files with no rows left that the rules were not tuned on."""
HEADINGS = (
    "Rows",
    "Part",
    "Count",
    "Accuracy",
    "Balanced",
    "False accepts",
    "False rejects",
    "Certain",
    "Right when certain",
)

Outcomes = Counter[tuple[bool | None, bool, bool]]
"""Rows counted by label, decision and certainty."""


def is_held_out(question_id: str) -> bool:
    """A quarter of the questions, whose rows nobody reads while changing the rules."""
    return sha256(question_id.encode()).digest()[0] % 4 == 0


def figures(outcomes: Outcomes) -> list[str]:
    def count(labels: tuple[bool, ...], agreeing: bool = False, certain: bool = False) -> int:
        return sum(
            rows
            for (label, decision, sure), rows in outcomes.items()
            if label in labels and (label == decision or not agreeing) and (sure or not certain)
        )

    both = (True, False)
    recalls = [count((label,), agreeing=True) / count((label,)) for label in both]
    rates = [
        count(both, agreeing=True) / count(both),
        sum(recalls) / 2,
        1 - recalls[1],
        1 - recalls[0],
        count(both, certain=True) / count(both),
        count(both, agreeing=True, certain=True) / count(both, certain=True),
    ]
    return [str(count(both)), *(f"{rate:.1%}" for rate in rates)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    print("|", " | ".join(HEADINGS), "|")
    print("|---" * len(HEADINGS) + "|")
    for name in FILES:
        parts: dict[str, Outcomes] = {part: Counter() for part in ("whole", "tuning", "held out")}
        for row in open_dataset(folder / f"{name}.jsonl", Need.LABELS).rows():
            verdict = verify(row.reference, row.completion, row.question)
            is_unread = name not in WHOLLY_READ and is_held_out(row.question_id)
            for part in ("whole", "held out" if is_unread else "tuning"):
                parts[part][row.label, verdict.correct, verdict.certain] += 1
        for part, outcomes in parts.items():
            if outcomes:
                print("|", " | ".join([name, part, *figures(outcomes)]), "|")


if __name__ == "__main__":
    main()
