"""Labels: a verifier's first, and then people's in their place."""

from collections.abc import Iterator, Mapping, Sequence

from msgspec.structs import replace

from verifybench.annotate.labels import Settled, apply_settled
from verifybench.build.completions import expected_length
from verifybench.build.stage import RowFile, Stage
from verifybench.build.task import Call, Task, wherever_served
from verifybench.core.case import alternatives
from verifybench.core.errors import ConfigError
from verifybench.core.row import Row
from verifybench.core.verdict import Verdict
from verifybench.core.verifier import Verifier
from verifybench.models import ChatModel
from verifybench.runs.grading import Grade
from verifybench.verifiers.combined import Combined
from verifybench.verifiers.judge import ModelVerifier
from verifybench.verifiers.prompts import WITH_REFERENCE

JUDGEMENT_TOKENS = 300
UNSURE = "with an unsure label"
SETTLED = "of them settled by people"


class Judge(Grade, Task[Verdict]):
    value_type = Verdict
    activity = "Judging"

    def __init__(self, verifier: Verifier, seat: int = 0) -> None:
        if verifier.pairwise:
            raise ConfigError(
                f"'{verifier.name}' is a reward model: it ranks completions, and can't label them."
            )
        super().__init__(verifier)
        self.name = verifier.name
        self._seat = seat
        self._models = _models_of(verifier)

    def identity(self) -> object:
        return [self.name, wherever_served(self.verifier.identity())]

    def asked(self, row: Row) -> Row:
        return Row(question=row.question, reference=row.reference, completion=row.completion)

    def calls(self, row: Row) -> Sequence[Call]:
        known = (WITH_REFERENCE, row.question, *alternatives(row.reference))
        length = sum(map(len, known)) + expected_length(row.completion)
        return [Call(model, length, JUDGEMENT_TOKENS) for model in self._models]

    def stand_in(self, row: Row) -> Verdict:
        # Neighbours on a panel disagree, so that a dry run counts every vote.
        return Verdict(self._seat % 2 == 0)


def _models_of(verifier: Verifier) -> list[ChatModel]:
    if isinstance(verifier, Combined):
        return [model for part in verifier.parts for model in _models_of(part)]
    return [verifier.model] if isinstance(verifier, ModelVerifier) else []


def make_prelabels(stage: Stage, completions: RowFile, judge: Judge) -> None:
    verdict_on = stage.ask(judge, completions.rows())
    write = stage.writer()
    stage.counts.update(right=0, wrong=0)
    for row in completions.rows():
        if (verdict := verdict_on(row)) is not None:
            reading = {"extracted": verdict.extracted, "expected": verdict.expected}
            write(prelabelled(row, verdict.correct, verdict.certain, **reading))
            stage.counts["right" if verdict else "wrong"] += 1
            if not verdict.certain:
                stage.counts["of them unsure"] += 1


def prelabelled(row: Row, label: bool, certain: bool, **evidence: object) -> Row:
    return replace(row, label=label, model_labelled=True, extra={"certain": certain, **evidence})


def with_final_label(row: Row, settled: Mapping[str, Settled]) -> Row:
    """The row as people labelled it, if they did. An unusable row has no label."""
    final = settled.get(row.completion_id)
    return apply_settled(row, final) if final else row


def best_labelled(
    stage: Stage, file: RowFile, settled: Mapping[str, Settled], sure_only: bool
) -> Iterator[tuple[int, Row]]:
    """Each row with its line, and with people's label in place of its pre-label if there is one.

    With `sure_only`, a pre-label counts only if its verifier was certain.
    """
    for line, found in enumerate(file.rows()):
        row = with_final_label(found, settled)
        if sure_only and row.model_labelled and not row.extra["certain"]:
            stage.left_out[UNSURE] += 1
        else:
            yield line, row


def write_selection(stage: Stage, rows: Sequence[Row]) -> None:
    """Write the rows that a benchmark would have, by what is known now."""
    write = stage.writer()
    for row in rows:
        write(row)
    stage.counts["rows"] = len(rows)
    stage.counts[SETTLED] = sum(not row.model_labelled for row in rows)
