"""The standard set: equal questions for each type, each with a right and a wrong completion."""

from bisect import insort
from collections import defaultdict
from collections.abc import Iterable, Mapping
from itertools import groupby
from typing import NamedTuple

from msgspec.structs import replace

from verifybench.annotate.labels import Settled
from verifybench.build.config import StandardSettings
from verifybench.build.draw import rank
from verifybench.build.labelling import UNSURE, best_labelled, with_final_label, write_selection
from verifybench.build.stage import RowFile, Stage
from verifybench.core.answer_types import AnswerType
from verifybench.core.row import Row
from verifybench.report.wording import counted

# A type that is short by both measures is left out, rather than cut the others down to its size.
FEWEST_QUESTIONS = 10
LEAST_SHARE_OF_LARGEST = 0.2


class _Pair(NamedTuple):
    """Pairs sort in the order of preference: labels that people gave are used first."""

    unlabelled: int
    rank: int
    lines: tuple[int, int]
    """Of the right completion and the wrong one."""
    answer_type: str
    answer_subtype: str


def select_pairs(
    stage: Stage,
    prelabelled: RowFile,
    settled: Mapping[str, Settled],
    sure_only: bool,
    settings: StandardSettings,
    seed: int,
) -> None:
    """The best pairs by what is known now: people's labels, and pre-labels where there are none."""
    wanted = settings.questions_per_type
    pairs: defaultdict[str, list[_Pair]] = defaultdict(list)
    labelled = best_labelled(stage, prelabelled, settled, sure_only)
    for _, rows in groupby(labelled, lambda line: line[1].question_id):
        if pair := _best_pair(rows, seed):
            insort(pairs[pair.answer_type], pair)
            del pairs[pair.answer_type][wanted:]

    supply = {kind: len(pairs[kind]) for kind in settings.answer_types}
    least = min(FEWEST_QUESTIONS, LEAST_SHARE_OF_LARGEST * max(*supply.values(), 1))
    kinds = [kind for kind, count in supply.items() if count >= least or settings.types]
    size = min((supply[kind] for kind in kinds), default=0)

    chosen = [pair for kind in kinds for pair in pairs[kind][:size]]
    found = iter(prelabelled.rows_at([line for pair in chosen for line in pair.lines]))
    selected = [
        replace(
            with_final_label(next(found), settled),
            answer_type=pair.answer_type,
            answer_subtype=pair.answer_subtype,
        )
        for pair in chosen
        for _ in pair.lines
    ]
    write_selection(stage, selected)
    stage.notes += _shortfalls(supply, kinds, size, wanted)
    if stage.notes and (unsure := stage.left_out[UNSURE]):
        stage.notes.append(
            f"The pre-labeller was unsure of {counted(unsure, 'completion')}, which therefore "
            "count as neither. People can label such rows, as can rules+judge:MODEL."
        )


def _best_pair(rows: Iterable[tuple[int, Row]], seed: int) -> _Pair | None:
    best: dict[bool, tuple[bool, int, int, Row]] = {}
    for line, row in rows:
        if row.label is None:
            # People found it unusable. The fault is mostly the question's or the reference's.
            return None
        entry = (row.model_labelled, rank(seed, "completion", row.completion_id), line, row)
        best[row.label] = min(entry, best.get(row.label, entry))
    if len(best) < 2:
        return None
    (*_, right_line, right), (*_, wrong_line, wrong) = best[True], best[False]
    typed = wrong if right.model_labelled else right
    return _Pair(
        right.model_labelled + wrong.model_labelled,
        rank(seed, "question", right.question_id),
        (right_line, wrong_line),
        typed.answer_type,
        typed.answer_subtype,
    )


def _shortfalls(
    supply: Mapping[AnswerType, int], kinds: list[AnswerType], size: int, wanted: int
) -> list[str]:
    sentences = [
        f"{kind.heading} has {counted(count, 'question')} with a right and a wrong completion, "
        f"{wanted - count:,} short of {wanted:,}{'' if kind in kinds else ', and is left out'}."
        for kind, count in supply.items()
        if count < wanted
    ]
    if any(supply[kind] > size for kind in kinds):
        sentences.append(f"To keep the balance, each type gets {counted(size, 'question')}.")
    return sentences
