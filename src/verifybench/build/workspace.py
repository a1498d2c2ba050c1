"""The folder in which a benchmark is built, and which stages in it are up to date."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TypeVarTuple

import msgspec
from filelock import FileLock, Timeout

from verifybench.build.config import Config, GivenPool
from verifybench.build.stage import RowFile, Stage, StageRecord, file_name
from verifybench.build.task import Worker
from verifybench.core.digest import digest_of, digest_of_file
from verifybench.core.errors import StoreError
from verifybench.core.files import PARTIAL_SUFFIX, replacing, writing_to
from verifybench.core.version import __version__
from verifybench.verifiers.rules import RulesVerifier

FORMAT_VERSION = 1
MANIFEST_FILE = "workspace.json"
_LOCK_FILE = ".lock"

Inputs = TypeVarTuple("Inputs")


class Manifest(msgspec.Struct, kw_only=True):
    format_version: int = FORMAT_VERSION
    config: str = ""
    """The hash of the configuration that the latest build used."""
    pool: GivenPool | None = None
    finished: bool = False
    """Whether that build went as far as it could."""
    reached: list[str] = []
    """The stages that it got through. The records of any others are left from earlier builds."""
    stages: dict[str, StageRecord] = {}

    def records(self) -> list[StageRecord]:
        return [self.stages[name] for name in self.reached]

    def save(self, folder: Path) -> None:
        with replacing(folder / MANIFEST_FILE) as file:
            file.write(msgspec.json.format(msgspec.json.encode(self)) + b"\n")


class _Versioned(msgspec.Struct):
    format_version: int


def load_manifest(folder: Path) -> Manifest:
    """An empty one where a workspace can be made, because nothing of the user's is in the way."""
    path = folder / MANIFEST_FILE
    if not path.exists():
        ours = {_LOCK_FILE, MANIFEST_FILE + PARTIAL_SUFFIX}
        if folder.is_file() or any(child.name not in ours for child in folder.glob("*")):
            raise StoreError(f"{folder} is not a workspace. Give --out a new or empty folder.")
        return Manifest()
    try:
        text = path.read_bytes()
        version = msgspec.json.decode(text, type=_Versioned).format_version
        if version > FORMAT_VERSION:
            raise StoreError(
                f"{folder} has workspace format {version}, and this release reads up to "
                f"{FORMAT_VERSION}. Upgrade verifybench."
            )
        return msgspec.json.decode(text, type=Manifest)
    except (OSError, msgspec.DecodeError) as error:
        raise StoreError(f"Can't read {path}: {error}.") from error


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Hold a workspace's lock. A new or empty folder becomes a workspace."""
    load_manifest(folder)  # Refuse before a lock file is left in somebody's folder.
    with ExitStack() as stack:
        with writing_to(folder):
            folder.mkdir(parents=True, exist_ok=True)
            try:
                stack.enter_context(FileLock(folder / _LOCK_FILE, timeout=0))
            except Timeout:
                raise StoreError(f"Another build is running in {folder}.") from None
        load_manifest(folder).save(folder)
        yield


class Workspace:
    """One build's pass through a folder that it has to itself."""

    def __init__(self, path: Path, config: Config, pool: GivenPool, worker: Worker) -> None:
        self.path = path
        stages = load_manifest(path).stages
        self.manifest = Manifest(config=digest_of(config), pool=pool, stages=stages)
        self.redone: list[str] = []
        self.set_aside: list[Path] = []
        """Where files that somebody had edited were moved to."""
        self._worker = worker
        self._code = [__version__, RulesVerifier().identity()]
        self.manifest.save(path)

    def update(self, name: str, make: Callable[[Stage, *Inputs], None], *inputs: *Inputs) -> None:
        """Call `make`, unless it has already run on these inputs without a failure."""
        digest = digest_of([self._code, _identity(inputs)])
        record = self.manifest.stages.get(name)
        if not (record and self._is_intact(record)) or record.inputs != digest or record.failures:
            with ExitStack() as stack:
                stage = Stage(name, self.path, self._worker, stack)
                make(stage, *inputs)
                # The files are about to be replaced, so their record must not outlive a kill.
                self.manifest.stages.pop(name, None)
                self.manifest.save(self.path)
            for stale in record.files.keys() - stage.files if record else ():
                (self.path / stale).unlink(missing_ok=True)
            self.manifest.stages[name] = stage.record(digest)
            self.redone.append(name)
        self.manifest.reached.append(name)
        self.manifest.save(self.path)

    def stage(self, name: str, make: Callable[[Stage, *Inputs], None], *inputs: *Inputs) -> RowFile:
        """Update a stage, and give its rows."""
        self.update(name, make, *inputs)
        return self.file(name)

    def file(self, stage: str, part: str = "") -> RowFile:
        name = file_name(stage, part)
        return RowFile(self.path / name, self.manifest.stages[stage].files[name])

    def finish(self) -> None:
        self.manifest.finished = True
        self.manifest.save(self.path)

    def _is_intact(self, record: StageRecord) -> bool:
        """Whether the files are as the stage wrote them. Edited ones are moved out of its way."""
        intact = True
        for name, written in record.files.items():
            path = self.path / name
            found = digest_of_file(path) if path.exists() else None
            intact &= found == written
            if found not in (written, None):
                aside = path.with_stem(f"{path.stem}-edited-{found:.8}")
                self.set_aside.append(path.replace(aside))
        return intact


def _identity(value: object) -> object:
    """A stage's input as JSON values. Files and tasks say for themselves what matters in them."""
    if hasattr(value, "identity"):
        return value.identity()
    return [_identity(part) for part in value] if isinstance(value, list | tuple) else value
