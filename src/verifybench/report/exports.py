"""Figures and rows as files for other programs."""

import csv
import io
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, TextIO

import msgspec

from verifybench.analysis.figures import Evaluation, VerifierFigures
from verifybench.core.errors import ConfigError
from verifybench.core.files import replacing
from verifybench.core.text import spreadsheet_text
from verifybench.data.released import released_fields
from verifybench.runs.folder import Run

_RECORD_SUFFIXES = (".jsonl", ".csv")
_AUTHORS_FIGURES = (
    "total_correct",
    "total_count",
    "accuracy",
    "accuracy_by_type",
    "accuracy_by_subtype",
    "failures",
)


def write_figures_csv(evaluation: Evaluation, file: TextIO) -> None:
    """One line for each verifier, with a column for each figure of `--json`."""
    data = {"data": evaluation.data.name, "model_labelled": evaluation.data.model_labelled}
    records = [dict(_flattened(verifier)) | data for verifier in evaluation.verifiers]
    _write_csv(records, list({name: None for record in records for name in record}), file)


def check_records_path(path: Path) -> None:
    """Refuse a name that `write_records` can't honour, before any work is done."""
    if path.suffix.lower() not in _RECORD_SUFFIXES:
        raise ConfigError(f"{path} must end in {' or '.join(_RECORD_SUFFIXES)}.")


def write_records(records: Iterable[object], fields: Sequence[str], path: Path) -> None:
    """Stream dicts or structs to a JSON Lines or CSV file, by its suffix."""
    check_records_path(path)
    with replacing(path) as file:
        if path.suffix.lower() == ".jsonl":
            file.writelines(msgspec.json.encode(record) + b"\n" for record in records)
        else:
            # Without the byte order mark, Excel reads UTF-8 as a legacy encoding.
            text = io.TextIOWrapper(file, "utf-8-sig", newline="")
            _write_csv(map(msgspec.to_builtins, records), fields, text)
            text.detach()


def write_authors_json(run: Run, figures: VerifierFigures, path: Path) -> None:
    """The output file of the paper's script, for a run seen through one verifier."""
    head = msgspec.json.encode({name: getattr(figures, name) for name in _AUTHORS_FIGURES})
    with replacing(path) as file:
        file.write(head.removesuffix(b"}") + b',"case_by_case_results":[')
        for number, case in enumerate(_authors_cases(run, figures.pairwise)):
            file.write((b",\n" if number else b"\n") + msgspec.json.encode(case))
        file.write(b"\n]}\n")


def _authors_cases(run: Run, pairwise: bool) -> Iterator[dict[str, Any]]:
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


def _flattened(verifier: VerifierFigures) -> Iterator[tuple[str, object]]:
    for name, value in msgspec.structs.asdict(verifier).items():
        if name.endswith("_interval"):
            yield from zip((f"{name}_low", f"{name}_high"), value or (None, None), strict=True)
        elif isinstance(value, dict):
            yield from ((f"{name}: {key}", item) for key, item in value.items())
        else:
            yield name, value


def _write_csv(records: Iterable[Mapping[str, Any]], fields: Sequence[str], file: TextIO) -> None:
    writer = csv.writer(file)
    writer.writerow(map(_cell, fields))
    writer.writerows([_cell(record.get(field)) for field in fields] for record in records)


def _cell(value: object) -> object:
    if isinstance(value, list | tuple | dict):
        return msgspec.json.encode(value).decode()
    return spreadsheet_text(value) if isinstance(value, str) else value
