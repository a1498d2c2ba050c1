"""What run folders and workspaces share: a versioned manifest, and one writer at a time."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TypeVar

import msgspec
from filelock import FileLock, Timeout

from verifybench.core.errors import StoreError
from verifybench.core.files import PARTIAL_SUFFIX, replacing, writing_to

_LOCK_FILE = ".lock"

Stored = TypeVar("Stored")


class _Versioned(msgspec.Struct):
    format_version: int


def save_json(path: Path, value: object) -> None:
    with replacing(path) as file:
        file.write(msgspec.json.format(msgspec.json.encode(value)) + b"\n")


def load_versioned(path: Path, kind: type[Stored], newest: int) -> Stored:
    """Read a file that has a `format_version`, and refuse one from a later release."""
    try:
        text = path.read_bytes()
        version = msgspec.json.decode(text, type=_Versioned).format_version
        if version > newest:
            raise StoreError(
                f"{path} has format {version}, and this release reads up to {newest}. "
                "Upgrade verifybench."
            )
        return msgspec.json.decode(text, type=kind)
    except (OSError, msgspec.DecodeError) as error:
        raise StoreError(f"Can't read {path}: {error}.") from error


def check_ours(folder: Path, manifest_file: str) -> None:
    """Refuse a folder with somebody's files in it. What a kill leaves of a new one is ours."""
    names = {child.name for child in folder.glob("*")}
    if manifest_file not in names and (
        folder.is_file() or any(not name.endswith((_LOCK_FILE, PARTIAL_SUFFIX)) for name in names)
    ):
        raise StoreError(f"{folder} holds other data. Give --out a new or empty folder.")


@contextmanager
def locked(folder: Path, manifest_file: str) -> Iterator[None]:
    """Hold the lock of one of our folders, which is made if need be."""
    check_ours(folder, manifest_file)
    with ExitStack() as stack:
        with writing_to(folder):
            folder.mkdir(parents=True, exist_ok=True)
            try:
                stack.enter_context(FileLock(folder / _LOCK_FILE, timeout=0))
            except Timeout:
                raise StoreError(f"Another command is writing to {folder}.") from None
        yield
