"""The hard set: completions on which a panel of verifiers splits, at their natural balance."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import compress, count, islice

from verifybench.annotate.labels import Settled
from verifybench.build.labelling import (
    Judge,
    best_labelled,
    prelabelled,
    write_selection,
)
from verifybench.build.stage import RowFile, Stage
from verifybench.core.row import Row
from verifybench.report.wording import counted


def make_votes(stage: Stage, completions: RowFile, panel: Sequence[Judge], minority: int) -> None:
    """Ask the panel in turn, each about the rows that can still get `minority` votes a side."""
    size = completions.size()
    in_play = bytearray([True]) * size
    accepted = bytearray(size)
    ballots = {judge.name: bytearray(size) for judge in panel}

    def rows_in_play() -> Iterator[tuple[int, Row]]:
        return zip(compress(count(), in_play), completions.rows(in_play), strict=True)

    stage.counts["votes"] = 0
    for turn, judge in enumerate(panel, 1):
        verdict_on = stage.ask(judge, completions.rows(in_play))
        for line, row in rows_in_play():
            verdict = verdict_on(row)
            if verdict is None:
                # A failure is no vote. The row waits for the next build, and costs no more now.
                in_play[line] = False
                continue
            stage.counts["votes"] += 1
            ballots[judge.name][line] = verdict.correct
            accepted[line] += verdict.correct
            fewer = min(accepted[line], turn - accepted[line])
            in_play[line] = fewer + len(panel) - turn >= minority

    write = stage.writer()
    for line, row in rows_in_play():
        votes = {name: bool(ballot[line]) for name, ballot in ballots.items()}
        lead = 2 * accepted[line] - len(panel)
        write(prelabelled(row, lead > 0, certain=lead != 0, votes=votes))
    stage.counts["splits"] = in_play.count(True)


def select_rows(
    stage: Stage, drawn: RowFile, settled: Mapping[str, Settled], sure_only: bool, wanted: int
) -> None:
    """The first rows of the draw. One that people find unusable makes way for the next."""
    labelled = best_labelled(stage, drawn, settled, sure_only)
    usable = (row for _, row in labelled if row.label is not None)
    rows = list(islice(usable, wanted))
    write_selection(stage, rows)
    if short := wanted - len(rows):
        found = counted(len(rows), "usable row")
        stage.notes.append(f"The draw has {found}, {short:,} short of {wanted:,}.")
