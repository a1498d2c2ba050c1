"""What a kind of verifier needs in order to be named in a spec or a TOML file."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, ClassVar, Protocol

import msgspec

from verifybench.core.verifier import Verifier


class Context(Protocol):
    """What surrounds a verifier's settings."""

    @property
    def folder(self) -> Path:
        """Relative paths in the settings start here."""

    @property
    def models(self) -> Mapping[str, Mapping[str, Any]]:
        """The `[models.NAME]` tables of the TOML file."""

    @property
    def options(self) -> Mapping[str, Any]:
        """Settings given once for all verifiers, such as the command line's."""

    def load(self, spec: str) -> Verifier:
        """Another verifier, to be a part of this one."""


class Settings(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """The keys of one kind's `[verifiers.NAME]` table."""

    argument: ClassVar[str | None] = None
    """The field that `KIND:ARGUMENT` fills."""

    def build(self, context: Context) -> Verifier:
        raise NotImplementedError
