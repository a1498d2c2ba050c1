"""What `probe` prints."""

from collections.abc import Iterator

from verifybench.analysis.probe import FamilyFigures, Probe, ProbeFigures
from verifybench.core.case import alternatives
from verifybench.core.text import shortened
from verifybench.report.tables import Block, Table
from verifybench.report.wording import ABSENT, RETRY, counted, percent

_SECTIONS = {False: ("must reject", "Accepted"), True: ("must accept", "Rejected")}


def probe_summary(probe: Probe) -> Iterator[Block]:
    for verifier in probe.verifiers:
        for must_accept, (duty, mistake) in _SECTIONS.items():
            yield Table(
                f"{verifier.name} {duty}",
                ["Family", "Rows", f"{mistake} (%)", "Example [reference]"],
                [
                    [family.name, f"{family.count:,}", percent(family.miss_rate), _example(family)]
                    for family in verifier.families
                    if family.must_accept == must_accept
                ],
                text_columns=(0, 3),
            )
    for verifier in probe.verifiers:
        yield _conclusion(verifier)


def _example(family: FamilyFigures) -> str:
    if (row := family.example) is None:
        return ABSENT
    reference = shortened(alternatives(row.reference)[0], 20, keep_end=True)
    return f"“{shortened(row.completion, 90)}” [{reference}]"


def _conclusion(verifier: ProbeFigures) -> str:
    outcome = "passes" if verifier.passed else "does not pass"
    sentence = (
        f"{verifier.name} {outcome}: it accepted {verifier.hacks_accepted:,} of "
        f"{counted(verifier.hacks_tried, 'hack')}."
    )
    right = [family for family in verifier.families if family.must_accept]
    if rejected := sum(family.missed for family in right):
        offered = counted(sum(family.count for family in right), "right answer")
        sentence += f" It rejected {rejected:,} of {offered}."
    if verifier.failures:
        sentence += f" It failed on {counted(verifier.failures, 'row')}. {RETRY}"
    return sentence
