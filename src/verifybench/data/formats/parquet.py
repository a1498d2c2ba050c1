"""Parquet."""

from collections.abc import Iterator
from typing import Any

from verifybench.core.errors import DataError
from verifybench.data.formats.json import decode_value
from verifybench.data.formats.source import Source
from verifybench.data.plain import MAX_ROW_SIZE, Record, plain, too_large

_BATCH_ROWS = 256


def read_parquet(source: Source) -> Iterator[Record]:
    import pyarrow as pa
    import pyarrow.parquet as pq

    source.unit = "row"
    try:
        with source.binary() as file:
            table = pq.ParquetFile(file, buffer_size=2**20, pre_buffer=False)
            names = table.schema_arrow.names
            if len(set(names)) < len(names):
                raise DataError("Two columns have the same name.")
            for batch in table.iter_batches(_BATCH_ROWS, use_threads=False):
                if batch.nbytes > MAX_ROW_SIZE:
                    _check_sizes(batch, source)
                for values in zip(*map(_values, batch.columns), strict=True):
                    source.number += 1
                    yield dict(zip(names, map(plain, values), strict=True))
    except (pa.ArrowException, ValueError, OverflowError) as error:
        raise DataError(f"This is not a readable Parquet file: {error}") from None


def _check_sizes(batch: Any, source: Source) -> None:
    for index in range(batch.num_rows):
        if batch.slice(index, 1).nbytes > MAX_ROW_SIZE:
            source.number += index + 1
            raise too_large()


def _values(column: Any) -> list[Any]:
    import pyarrow as pa

    if pa.types.is_float32(column.type):
        # By way of its shortest text, a 32-bit 0.1 stays 0.1 and not 0.10000000149011612.
        column = column.cast(pa.string()).cast(pa.float64())
    values: list[Any] = column.to_pylist()
    if "arrow.json" in str(column.type):
        return [_with_json(value, column.type) for value in values]
    return values


def _with_json(value: Any, kind: Any) -> Any:
    """Decode Arrow's JSON type, in which `datasets` stores chat messages of differing shapes."""
    if getattr(kind, "extension_name", "") == "arrow.json" and value is not None:
        return decode_value(value)
    if isinstance(value, list) and hasattr(kind, "value_type"):
        return [_with_json(item, kind.value_type) for item in value]
    if isinstance(value, dict):
        return {key: _with_json(item, kind.field(key).type) for key, item in value.items()}
    return value
