"""The first stage: every source's questions and completions, with duplicates merged."""

import glob
import hashlib
import sqlite3
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from verifybench.build.config import SourceSettings
from verifybench.build.database import scratch_database
from verifybench.build.screening import why_unfit
from verifybench.build.stage import Stage
from verifybench.core.case import alternatives
from verifybench.core.digest import digest_of_file
from verifybench.core.row import Row
from verifybench.data import SET_NAMES, Dataset, Need, open_dataset
from verifybench.rules import verify

# A version is one way in which the sources give a question: its wording, reference, source and id.
# Ties are settled by content, never by the order of the rows.
_SCHEMA = """
    CREATE TABLE versions (question, source, digest, id, row, UNIQUE (question, source, digest));
    CREATE INDEX versions_by_id ON versions (id, question);
    CREATE TABLE completions (question, digest, model, text, UNIQUE (question, digest));
"""
_ADD_VERSION = "INSERT OR IGNORE INTO versions VALUES (?, ?, ?, ?, ?)"
_ADD_COMPLETION = """
    INSERT INTO completions VALUES (?, ?, ?, ?)
    ON CONFLICT (question, digest) DO UPDATE SET model = min(model, excluded.model)
"""
_VERSIONS = "SELECT question, row FROM versions ORDER BY question, source, digest"
_COMPLETIONS = "SELECT model, text FROM completions WHERE question = ? ORDER BY digest"
_ID_IS_SHARED = """
    SELECT (SELECT min(question) FROM versions WHERE id = :id)
        <> (SELECT max(question) FROM versions WHERE id = :id)
"""


class PoolFile(NamedTuple):
    dataset: Dataset
    settings: SourceSettings

    def identity(self) -> object:
        reading = [self.settings.name, self.settings.domain, dict(self.dataset.columns)]
        return [digest_of_file(self.dataset.path), self.dataset.name, reading]

    def source_of(self, row: Row) -> str:
        name = self.settings.name or row.source or self.dataset.name.partition(".")[0]
        domain = self.settings.domain
        return f"{domain}/{name.removeprefix(f'{domain}/')}" if domain else name


def open_sources(
    sources: Sequence[SourceSettings], folder: Path, columns: Mapping[str, str]
) -> list[PoolFile]:
    """Find or download each source's files. Relative paths start at `folder`."""
    return [
        PoolFile(open_dataset(file, Need.QUESTIONS, {**columns, **source.columns}), source)
        for source in sources
        for file in _files(source.path, folder)
    ]


def absolute(path: str) -> str:
    """A source's path as it reads from any folder."""
    return path if _is_name(path) else str(Path(path).expanduser().absolute())


def _is_name(path: str) -> bool:
    return path in SET_NAMES or path.startswith("hf://")


def _files(path: str, folder: Path) -> Sequence[str | Path]:
    if _is_name(path):
        return [path]
    pattern = Path(path).expanduser()
    if (folder / pattern).exists():
        return [folder / pattern]
    matches = glob.glob(str(pattern), root_dir=folder, recursive=True)  # noqa: PTH207
    files = sorted(folder / match for match in matches if (folder / match).is_file())
    return files or [folder / pattern]


def make_pool(stage: Stage, files: Sequence[PoolFile]) -> None:
    """Write the questions, and in the same order their completions."""
    write_question, write_completion = stage.writer(), stage.writer("completions")
    counts = stage.counts
    with scratch_database(stage.folder, _SCHEMA) as db:
        counts["rows read"] = sum(_add(db, number, file) for number, file in enumerate(files))
        counts.update(questions=0, completions=0)
        for key, stored in groupby(db.execute(_VERSIONS), itemgetter(0)):
            versions = (msgspec.json.decode(row, type=Row) for _, row in stored)
            question = next(versions)
            if reason := _why_left_out(question, versions):
                stage.leave_out(question, reason)
                continue
            name = question.question_id
            if not name or db.execute(_ID_IS_SHARED, {"id": name}).fetchone()[0]:
                name = key.hex()
            found = 0
            for model, text in db.execute(_COMPLETIONS, (key,)):
                write_completion(
                    Row(reference="", question_id=name, completion=text, completion_model=model)
                )
                found += 1
            write_question(replace(question, question_id=name, extra={"completions": found}))
            counts.update(questions=1, completions=found)


def _add(db: sqlite3.Connection, number: int, file: PoolFile) -> int:
    count = 0
    for row in file.dataset.rows():
        key = _digest(unicodedata.normalize("NFC", " ".join(row.question.split())).encode())
        version = msgspec.json.encode(
            Row(
                question=row.question,
                reference=row.reference,
                answer_type=row.answer_type,
                answer_subtype=row.answer_subtype,
                source=file.source_of(row),
                question_id=row.question_id,
            )
        )
        db.execute(_ADD_VERSION, (key, number, _digest(version), row.question_id, version))
        if row.completion.strip():
            db.execute(
                _ADD_COMPLETION,
                (key, _digest(row.completion.encode()), row.completion_model, row.completion),
            )
        count += 1
    return count


def _digest(content: bytes) -> bytes:
    return hashlib.sha256(content).digest()[:16]


def _why_left_out(question: Row, duplicates: Iterator[Row]) -> str | None:
    for duplicate in duplicates:
        if duplicate.reference != question.reference and not any(
            verify(question.reference, answer, question.question)
            for answer in alternatives(duplicate.reference)
        ):
            return "conflicting references"
    return why_unfit(question)
