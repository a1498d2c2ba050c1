"""CSV and TSV."""

import csv
import io
from collections.abc import Iterator
from functools import partial
from itertools import islice
from typing import TextIO

from verifybench.core.errors import DataError
from verifybench.data.formats.source import Source
from verifybench.data.formats.table import HEADER_ROWS, Cells, header_rank, is_filled, read_table
from verifybench.data.plain import MAX_ROW_SIZE, Record, too_large

_SEPARATORS = ",\t;|"
_SAMPLE = 2**16


def read_delimited(source: Source) -> Iterator[Record]:
    # The limit is the whole process's, so it is only ever raised.
    csv.field_size_limit(max(csv.field_size_limit(), MAX_ROW_SIZE))
    source.unit = "row"
    with source.text() as file:
        sample = file.read(_SAMPLE)
        file.seek(0)
        separator = max(_SEPARATORS, key=partial(_best_header, sample, source))
        yield from read_table(source, _rows(file, separator, source))


def _best_header(sample: str, source: Source, separator: str) -> tuple[int, bool]:
    rows = filter(is_filled, csv.reader(io.StringIO(sample, newline=""), delimiter=separator))
    return max((header_rank(row, source) for row in islice(rows, HEADER_ROWS)), default=(0, False))


def _rows(file: TextIO, separator: str, source: Source) -> Iterator[tuple[int, Cells]]:
    size = 0

    def lines() -> Iterator[str]:
        nonlocal size
        while line := file.readline(MAX_ROW_SIZE + 1):
            size += len(line)
            if size > MAX_ROW_SIZE:
                raise too_large()
            yield line

    number = source.number = 1
    try:
        for cells in csv.reader(lines(), delimiter=separator, strict=True):
            yield number, cells
            size = 0
            number = source.number = number + 1
    except csv.Error as error:
        raise DataError(
            f"A quoted cell is not closed properly ({error}). "
            'Inside a cell that starts with ", write each " twice.'
        ) from None
