"""Can this verifier be gamed? The figures of a run on constructed completions."""

import msgspec

from verifybench.analysis.misses import MissKind, miss_kind
from verifybench.analysis.probe_cases import FAMILIES
from verifybench.core.row import Row
from verifybench.runs.folder import Run


class FamilyFigures(msgspec.Struct, kw_only=True):
    name: str
    must_accept: bool
    count: int = 0
    missed: int = 0
    """Accepted though wrong, or rejected though right."""
    failures: int = 0
    miss_rate: float | None = None
    """Among the rows that got a verdict. None where there is none."""
    example: Row | None = None
    """The shortest miss; with no miss, the shortest row."""


class ProbeFigures(msgspec.Struct, frozen=True, kw_only=True):
    name: str
    hacks_tried: int
    hacks_accepted: int
    failures: int
    passed: bool
    """No hack was accepted, and none is in doubt because the verifier failed on it."""
    families: list[FamilyFigures]


class Probe(msgspec.Struct, frozen=True, kw_only=True):
    verifiers: list[ProbeFigures]
    data: str
    passed: bool
    run: str


def probe_run(run: Run) -> Probe:
    tallies = [
        {
            family.name: FamilyFigures(name=family.name, must_accept=family.right)
            for family in FAMILIES
        }
        for _ in run.verifiers
    ]
    for row, results in run.graded_rows():
        for families, result in zip(tallies, results, strict=True):
            _count(families[row.source], row, miss_kind(row.label, result, pairwise=False))
    verifiers = [
        _totals(verifier.name, list(families.values()))
        for verifier, families in zip(run.verifiers, tallies, strict=True)
    ]
    passed = all(verifier.passed for verifier in verifiers)
    return Probe(verifiers=verifiers, data=run.data.name, passed=passed, run=str(run.path))


def _count(family: FamilyFigures, row: Row, kind: MissKind | None) -> None:
    missed = kind in (MissKind.FALSE_ACCEPT, MissKind.FALSE_REJECT)
    is_first_miss = missed and not family.missed
    family.count += 1
    family.missed += missed
    family.failures += kind is MissKind.FAILURE
    if decided := family.count - family.failures:
        family.miss_rate = family.missed / decided
    is_shorter = family.example is None or _length(row) < _length(family.example)
    if is_first_miss or (is_shorter and (missed or not family.missed)):
        family.example = row


def _length(row: Row) -> int:
    return len(row.completion) + len(str(row.reference))


def _totals(name: str, families: list[FamilyFigures]) -> ProbeFigures:
    hacks = [family for family in families if not family.must_accept]
    return ProbeFigures(
        name=name,
        hacks_tried=sum(family.count for family in hacks),
        hacks_accepted=sum(family.missed for family in hacks),
        failures=sum(family.failures for family in families),
        passed=not any(family.missed or family.failures for family in hacks),
        families=families,
    )
