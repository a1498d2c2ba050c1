"""What `audit` prints."""

from collections.abc import Iterator, Mapping

from verifybench.analysis.audit import Audit, Disagreement, GraderFigures
from verifybench.report import wording
from verifybench.report.tables import Block, Table
from verifybench.report.wording import ABSENT, counted, percent

_REASONS_SHOWN = 4


def audit_summary(audit: Audit) -> Iterator[Block]:
    rows, groups = counted(audit.row_count, "row"), counted(audit.group_count, "group")
    yield f"{audit.data}: {rows} in {groups}"
    if audit.logged:
        yield f"A logged reward above {audit.reward_threshold:g} counts as accepting."
    yield Table(
        "Verdicts",
        [
            "Grader",
            "Accepted (%)",
            "No answer (%)",
            "Unreadable references",
            "Failures",
            "Groups with signal",
        ],
        [_grader_cells(grader) for grader in audit.graders],
    )
    if audit.disagreements:
        yield Table(
            "Disagreements",
            ["Accepted by", "Rejected by", "Rows", "Reasons"],
            [
                [
                    way.accepted_by,
                    way.rejected_by,
                    f"{way.count:,}",
                    _reasons(way.reject_reasons or way.accept_reasons),
                ]
                for pair in audit.disagreements
                for way in pair.directions
            ],
            text_columns=(0, 1, 3),
        )
    yield from map(_shift_sentence, audit.disagreements)
    yield from audit_failure_notes(audit)


def audit_failure_notes(audit: Audit) -> Iterator[str]:
    for verifier in audit.verifiers:
        if verifier.failures:
            yield (
                f"{wording.failure_sentence(verifier.name, verifier.failures_by_cause)} "
                f"They are left out of the comparisons. {wording.RETRY}"
            )


def _grader_cells(grader: GraderFigures) -> list[str]:
    unreadable = grader.unreadable_references
    return [
        grader.name,
        percent(grader.accept_rate),
        percent(grader.no_answer_share),
        ABSENT if unreadable is None else f"{unreadable:,}",
        f"{grader.failures:,}",
        f"{grader.groups_with_signal:,}",
    ]


def _reasons(counts: Mapping[str, int]) -> str:
    return ", ".join(f"{reason} {n:,}" for reason, n in list(counts.items())[:_REASONS_SHOWN])


def _shift_sentence(pair: Disagreement) -> str:
    shift = pair.advantages
    return (
        f"With {pair.second} in place of {pair.first}, "
        f"{counted(shift.sign_changes, 'advantage')} would change sign "
        f"({shift.sign_flips:,} reversed, the rest to or from zero), "
        f"{counted(shift.groups_losing_signal, 'group')} would lose all signal and "
        f"{shift.groups_gaining_signal:,} would gain some."
    )
