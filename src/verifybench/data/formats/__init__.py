"""File formats, each read into records."""

from collections.abc import Callable, Iterator, Mapping
from pathlib import Path

from verifybench.core.errors import DataError
from verifybench.data.formats.delimited import read_delimited
from verifybench.data.formats.json import read_document, read_lines
from verifybench.data.formats.parquet import read_parquet
from verifybench.data.formats.source import Source
from verifybench.data.formats.xlsx import read_xlsx
from verifybench.data.plain import Record

_Reader = Callable[[Source], Iterator[Record]]

_READERS: Mapping[str, _Reader] = {
    ".jsonl": read_lines,
    ".ndjson": read_lines,
    ".json": read_document,
    ".csv": read_delimited,
    ".tsv": read_delimited,
    ".txt": read_delimited,
    ".parquet": read_parquet,
    ".xlsx": read_xlsx,
}


def reader_for(path: Path) -> _Reader:
    suffix = Path(path.name.lower().removesuffix(".gz")).suffix
    if suffix not in _READERS:
        raise DataError(f"The file's name must end in one of: {', '.join(_READERS)}.")
    return _READERS[suffix]
