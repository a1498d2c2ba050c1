"""Records, under whatever names they use, as rows."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import lru_cache, partial
from typing import Any

from verifybench.core.errors import DataError
from verifybench.core.row import Row
from verifybench.data.columns import Need, check_fields, find_columns
from verifybench.data.fields import READERS, answer_types
from verifybench.data.plain import Record, plain, storable

_Convert = Callable[[Record], Iterable[Row]]


def rows_from_records(
    records: Iterable[Mapping[str, Any]], need: Need, columns: Mapping[str, str] | None = None
) -> Iterator[Row]:
    """Read dictionaries as the rows of a file are read. Errors count them from 1."""
    convert = converter(need, columns or {})
    for number, record in enumerate(records, 1):
        try:
            if not isinstance(record, Mapping):
                raise DataError(f"Expected a dictionary, but found {record!r:.80}.")
            yield from convert(plain(record))
        except DataError as error:
            raise DataError(f"Record {number}: {error}") from None


def converter(need: Need, columns: Mapping[str, str]) -> _Convert:
    """A function from each record of one pass over the data to its rows."""
    check_fields(columns)

    @lru_cache(maxsize=256)
    def for_names(names: tuple[str, ...]) -> _Convert:
        return _Layout(names, need, columns).rows

    return lambda record: for_names(tuple(record))(record)


class _Layout:
    """How to read records that have one set of names, worked out once."""

    def __init__(self, names: tuple[str, ...], need: Need, columns: Mapping[str, str]) -> None:
        found = find_columns(names, need, columns)
        self._needs_question = "question" in need.value
        self._typed = "answer_type" in found or "answer_subtype" in found
        self._extra = [name for name in names if name not in found.values()]
        self._steps: list[tuple[str, str, Callable[[Any], Any]]] = []
        for field, column in found.items():
            if column in names:
                self._steps.append((field, column, READERS[field]))
            else:
                outer, *path = column.split(".")
                self._steps.append((field, outer, partial(_nested, READERS[field], path)))

    def rows(self, record: Record) -> Iterable[Row]:
        values = {}
        for field, column, read in self._steps:
            try:
                values[field] = read(record[column])
            except DataError as error:
                raise DataError(f"In column {column!r}: {error}") from None
        if self._typed:
            values["answer_type"], values["answer_subtype"] = answer_types(
                values.get("answer_type", ""), values.get("answer_subtype", "")
            )
        if self._needs_question and not values["question"].strip():
            raise DataError("The question is empty.")
        return (Row(**values, extra={name: storable(record[name]) for name in self._extra}),)


def _nested(read: Callable[[Any], Any], path: list[str], value: Any) -> Any:
    for key in path:
        if isinstance(value, list) and key.isdecimal():
            value = {str(index): item for index, item in enumerate(value)}
        if not isinstance(value, dict) or key not in value:
            raise DataError(f"There is no key {key!r} in {value!r:.80}.")
        value = value[key]
    return read(value)
