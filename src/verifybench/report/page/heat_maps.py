"""Accuracy by type, source and completion model, as tables for the page to colour."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from verifybench.analysis.figures import DataFigures, VerifierFigures
from verifybench.core.answer_types import AnswerSubtype
from verifybench.report.page.names import shown, type_name

MAX_CELLS = 5000

_PARENTS: dict[str, str] = {subtype: subtype.answer_type for subtype in AnswerSubtype}


class HeatRow(NamedTuple):
    name: str
    rows: int
    rates: list[float | None]
    group: str


class HeatMap(NamedTuple):
    noun: str
    filter: str
    """The row browser's filter that the rows' names are values of."""
    rows: list[HeatRow]
    left_out: int


def heat_maps(data: DataFigures, verifiers: Sequence[VerifierFigures]) -> Iterator[HeatMap]:
    """One for each field that the data has."""
    for noun, filter_name, keys in (
        ("answer type", "type", _types_over_subtypes(data)),
        ("source", "source", _largest_first("source", data.rows_by_source)),
        ("model", "model", _largest_first("completion_model", data.rows_by_completion_model)),
    ):
        rows = [
            HeatRow(
                type_name(key) if filter_name == "type" else shown(key),
                getattr(data, f"rows_by_{group}")[key],
                [getattr(verifier, f"accuracy_by_{group}").get(key) for verifier in verifiers],
                group,
            )
            for group, key in keys[: MAX_CELLS // (len(verifiers) + 1)]
        ]
        if rows:
            yield HeatMap(noun, filter_name, rows, len(keys) - len(rows))


def _types_over_subtypes(data: DataFigures) -> list[tuple[str, str]]:
    """Each type and then its subtypes. Subtypes that are not the paper's come last."""
    keys = [("type", name) for name in data.rows_by_type]
    keys += [("subtype", name) for name in data.rows_by_subtype]

    def place(key: tuple[str, str]) -> tuple[bool, str]:
        group, name = key
        parent = name if group == "type" else _PARENTS.get(name)
        return parent is None, parent or ""

    return sorted(keys, key=place)


def _largest_first(group: str, counts: Mapping[str, int]) -> list[tuple[str, str]]:
    return [(group, name) for name in sorted(counts, key=lambda name: -counts[name])]
