"""What `eval` prints: the paper's table, the errors, and whether the margins are noise."""

from collections.abc import Iterator, Sequence

from verifybench.analysis.figures import Evaluation, VerifierFigures
from verifybench.analysis.misses import Miss
from verifybench.core.answer_types import AnswerType
from verifybench.core.case import alternatives
from verifybench.core.text import shortened
from verifybench.report import wording
from verifybench.report.tables import Block, Table
from verifybench.report.wording import percent, percent_range

_TYPE_HEADINGS: dict[str, str] = {kind: kind.heading for kind in AnswerType}
_MISS_LINE_LENGTH = 160


def summary(evaluation: Evaluation, breakdowns: Sequence[str] = ()) -> Iterator[Block]:
    """`breakdowns` are among `subtype`, `source` and `completion_model`."""
    yield wording.data_sentence(evaluation.data)
    if caveat := wording.labels_caveat(evaluation.data):
        yield caveat
    # The paper's columns are its four types; a user's own types can be any number.
    types = list(evaluation.data.rows_by_type)
    papers_types = all(name in _TYPE_HEADINGS for name in types)
    yield _accuracy_table(evaluation, types if papers_types else [])
    for group in breakdowns if papers_types else ("type", *breakdowns):
        yield _breakdown_table(evaluation, group)
    yield _error_table(evaluation)
    yield from map(wording.comparison_sentence, evaluation.comparisons)
    for verifier in evaluation.verifiers:
        yield from _notes(verifier)
    yield from failure_notes(evaluation)


def failure_notes(evaluation: Evaluation) -> Iterator[str]:
    for verifier in evaluation.verifiers:
        if verifier.failures:
            yield (
                f"{wording.failure_sentence(verifier.name, verifier.failures_by_cause)} "
                f"Failures count as misses. {wording.RETRY}"
            )
            yield from (f"  {example}" for example in wording.failure_examples(verifier))


def miss_lines(miss: Miss) -> str:
    fields = {
        "question": shortened(miss.question, _MISS_LINE_LENGTH),
        "reference": shortened(" | ".join(alternatives(miss.reference)), _MISS_LINE_LENGTH, True),
        "completion": shortened(miss.completion, _MISS_LINE_LENGTH, keep_end=True),
        "expected": shortened(miss.expected or "", _MISS_LINE_LENGTH),
        "extracted": shortened(miss.extracted or "", _MISS_LINE_LENGTH),
        "why": shortened(miss.detail, _MISS_LINE_LENGTH, keep_end=True),
    }
    heading = f"Row {miss.row}, {miss.verifier}: {miss.kind.replace('_', ' ')} ({miss.reason})"
    return "\n".join([heading, *(f"  {name:<11}{text}" for name, text in fields.items() if text)])


def _accuracy_table(evaluation: Evaluation, types: Sequence[str]) -> Table:
    return Table(
        "Accuracy (%)",
        ["Verifier", *(_TYPE_HEADINGS[name] for name in types), "Overall", "95% interval"],
        [
            [
                verifier.name,
                *(percent(verifier.accuracy_by_type.get(name)) for name in types),
                percent(verifier.accuracy),
                percent_range(verifier.accuracy_interval),
            ]
            for verifier in evaluation.verifiers
        ]
        + [["reject all", *[""] * len(types), percent(evaluation.data.reject_all_accuracy), ""]],
    )


def _breakdown_table(evaluation: Evaluation, group: str) -> Block:
    counts: dict[str, int] = getattr(evaluation.data, f"rows_by_{group}")
    rates = [getattr(verifier, f"accuracy_by_{group}") for verifier in evaluation.verifiers]
    noun = group.replace("_", " ")
    if not counts:
        return f"No row names its {noun}."
    return Table(
        f"Accuracy by {noun} (%)",
        [noun.capitalize(), "Rows", *(verifier.name for verifier in evaluation.verifiers)],
        [
            [
                wording.TYPE_NAMES.get(name, name),
                f"{count:,}",
                *(percent(rate.get(name)) for rate in rates),
            ]
            for name, count in counts.items()
        ],
    )


def _error_table(evaluation: Evaluation) -> Table:
    return Table(
        "Errors and speed",
        [
            "Verifier",
            "Balanced accuracy",
            "False accepts",
            "False rejects",
            "Failures",
            "Time a row",
        ],
        [
            [
                verifier.name,
                _with_sign(verifier.balanced_accuracy),
                _with_sign(verifier.false_accept_rate),
                _with_sign(verifier.false_reject_rate),
                f"{verifier.failures:,}",
                wording.duration(verifier.seconds_per_row),
            ]
            for verifier in evaluation.verifiers
        ],
    )


def _with_sign(rate: float | None) -> str:
    return percent(rate) + ("" if rate is None else "%")


def _notes(verifier: VerifierFigures) -> Iterator[str]:
    name = verifier.name
    if verifier.ties is not None:
        yield (
            f"{name} is scored on {wording.counted(verifier.total_count, 'pair')} of a right and "
            f"a wrong completion. Ties count as misses: {verifier.ties:,}."
        )
    if verifier.escalated_share is not None:
        yield (
            f"{name} sent {percent(verifier.escalated_share)}% of rows past its first stage, "
            f"which alone scores {percent(verifier.first_stage_accuracy)}%."
        )
    if verifier.prompt_tokens is not None:
        cost = "" if verifier.cost is None else f", at a cost of {wording.money(verifier.cost)}"
        yield (
            f"{name} used {verifier.prompt_tokens:,} prompt and "
            f"{verifier.completion_tokens:,} completion tokens{cost}."
        )
