"""Records, from a file or from Python, as rows."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import chain
from typing import Any

from verifybench.core.errors import DataError
from verifybench.core.row import Row
from verifybench.data.columns import Need, check_fields
from verifybench.data.dumps import dump_reader
from verifybench.data.layout import RecordReader
from verifybench.data.plain import Record, plain


def rows_from_records(
    records: Iterable[Mapping[str, Any]], need: Need, columns: Mapping[str, str] | None = None
) -> Iterator[Row]:
    """Read dictionaries as the rows of a file are read. Errors count them from 1."""
    number = 0

    def checked() -> Iterator[Record]:
        nonlocal number
        for record in records:
            number += 1
            if not isinstance(record, Mapping):
                raise DataError(
                    f"Expected a dictionary, but found {record!r:.80}. "
                    'For a data frame, pass frame.to_dict("records").'
                )
            yield plain(record)

    stream = checked()
    try:
        if (first := next(stream, None)) is not None:
            yield from to_rows(first, stream, need, columns or {})
    except DataError as error:
        raise DataError(f"Record {number}: {error}") from None


def to_rows(
    first: Record, rest: Iterator[Record], need: Need, columns: Mapping[str, str]
) -> Iterator[Row]:
    """The first record tells a trainer's or a harness's dump from a plain table."""
    check_fields(columns)
    records = chain([first], rest)
    if read_dump := dump_reader(first):
        return read_dump(first, records, need, columns)
    return chain.from_iterable(map(RecordReader(need, columns).rows, records))
