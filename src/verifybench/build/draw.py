"""Seeded draws.

A thing's place in a draw is a hash of the seed and its id. So a draw doesn't depend on the order
of the rows, and a larger draw, or one from a larger pool, keeps most of the earlier one.
"""

import hashlib
from array import array
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from verifybench.build.database import scratch_database
from verifybench.build.stage import RowFile, Stage
from verifybench.core.answer_types import AnswerType
from verifybench.core.row import Row

_STRATA = "CREATE TABLE rows (line INTEGER PRIMARY KEY, domain, source, question, rank);"
_IN_TURN = """
    WITH by_question AS (
        SELECT *, row_number() OVER (PARTITION BY question ORDER BY rank) AS turn FROM rows
    ), by_source AS (
        SELECT line, domain, rank,
            row_number() OVER (PARTITION BY source ORDER BY turn, rank) AS turn
        FROM by_question
    ), by_domain AS (
        SELECT line, rank, row_number() OVER (PARTITION BY domain ORDER BY turn, rank) AS turn
        FROM by_source
    )
    SELECT line FROM by_domain ORDER BY turn, rank LIMIT ?
"""


def rank(seed: int, purpose: str, name: str) -> int:
    """A place in a draw. Draws for different purposes are independent of each other."""
    return int.from_bytes(hashlib.sha256(f"{seed}/{purpose}/{name}".encode()).digest()[:8]) >> 1


def domain_of(row: Row) -> str:
    """Sources are spelled `domain/name`. Empty where there is no domain."""
    domain, slash, _ = row.source.partition("/")
    return domain if slash else ""


class Quota(NamedTuple):
    size: int
    pooled_completions: int
    """How many the pool must have for a question to be of use."""
    answer_types: Sequence[AnswerType] = ()
    """With these, `size` questions are drawn for each."""


def draw_questions(stage: Stage, questions: RowFile, quota: Quota, seed: int) -> None:
    """Write the questions that have the first places, in the order in which they stand."""
    groups = {kind.value: kind.heading for kind in quota.answer_types}

    def placed() -> Iterator[tuple[str, int | None, Row]]:
        for row in questions.rows():
            if group := groups.get(row.answer_type) if groups else "questions":
                is_usable = row.extra["completions"] >= quota.pooled_completions
                yield group, rank(seed, stage.name, row.question_id) if is_usable else None, row

    places = {group: array("q") for group in groups.values() or ["questions"]}
    for group, place, row in placed():
        if place is None:
            stage.leave_out(row, "too few completions")
        else:
            places[group].append(place)
    last = {group: np.sort(found)[: quota.size][-1] for group, found in places.items() if found}

    write = stage.writer()
    for group, place, row in placed():
        if place is not None and place <= last[group]:
            write(row)
    stage.counts.update({group: min(len(found), quota.size) for group, found in places.items()})


def draw_stratified(stage: Stage, file: RowFile, size: int, seed: int) -> None:
    """Let the domains take turns, each domain's sources, and each source's questions.

    The rows are written in that order, so that the first of them are a stratified draw too.
    """
    with scratch_database(stage.folder, _STRATA) as db:
        for line, row in enumerate(file.rows()):
            place = rank(seed, "draw", row.completion_id)
            values = (line, domain_of(row), row.source, row.question_id, place)
            db.execute("INSERT INTO rows VALUES (?, ?, ?, ?, ?)", values)
        lines = [line for (line,) in db.execute(_IN_TURN, (size,))]
    drawn = file.rows_at(lines)
    write = stage.writer()
    for row in drawn:
        write(row)
    stage.counts.update(rows=len(drawn), sources=len({row.source for row in drawn}))
