"""The output file of the paper's script."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import msgspec

from verifybench.analysis.figures import VerifierFigures
from verifybench.core.files import replacing
from verifybench.data import released_fields
from verifybench.runs.folder import Run

_FIGURES = (
    "total_correct",
    "total_count",
    "accuracy",
    "accuracy_by_type",
    "accuracy_by_subtype",
    "failures",
)


def write_authors_json(run: Run, figures: VerifierFigures, path: Path) -> None:
    """`run` is seen through one verifier."""
    head = msgspec.json.encode({name: getattr(figures, name) for name in _FIGURES})
    with replacing(path) as file:
        file.write(head.removesuffix(b"}") + b',"case_by_case_results":[')
        for number, case in enumerate(_cases(run, figures.pairwise)):
            file.write((b",\n" if number else b"\n") + msgspec.json.encode(case))
        file.write(b"\n]}\n")


def _cases(run: Run, pairwise: bool) -> Iterator[dict[str, Any]]:
    for row, (result,) in run.graded_rows():
        verdict, failure = result.value, result.failure
        case = released_fields(row) | {"model_generated_text": "", "judge": None}
        if failure is not None:
            case |= {"model_generated_text": failure.reply, "failure": failure.cause}
        elif verdict is not None and pairwise:
            case |= {"score": verdict.score}
        elif verdict is not None:
            case |= {"model_generated_text": verdict.detail, "judge": verdict.correct}
        yield case | {"model_correct": None if pairwise else case["judge"] == row.label}
