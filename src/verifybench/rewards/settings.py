"""What users tell an adapter, and the checks on it."""

import difflib
import math
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, Literal, TypedDict

from verifybench.core.errors import ConfigError
from verifybench.core.verifier import Verifier
from verifybench.verifiers.registry import load_verifier

Fallback = float | Literal["skip", "raise"]


class Settings(TypedDict, total=False):
    """What every adapter takes beside its verifier. Other settings go in the TOML file."""

    config: str | Path | None
    fallback: Fallback | None
    opened_thinking: bool
    base_url: str | None
    timeout: float | None
    concurrency: int | None
    workers: int | None
    max_tokens: int | None
    retries: int | None
    cache: str | Path | bool | None


SETTING_NAMES = ("verifier", *Settings.__annotations__)
KNOWN_SETTINGS = f"The settings are: {', '.join(SETTING_NAMES)}."


def meant_setting(name: str) -> str | None:
    """The setting of which this name looks like a misspelling."""
    return next(iter(difflib.get_close_matches(name, SETTING_NAMES, n=1, cutoff=0.8)), None)


def check_names(names: Iterable[str]) -> None:
    for name in names:
        if name not in SETTING_NAMES:
            meant = meant_setting(name)
            hint = f"Did you mean '{meant}'?" if meant else KNOWN_SETTINGS
            raise ConfigError(f"There is no setting '{name}'. {hint}")


def load_deciding(wanted: str | Verifier, options: Mapping[str, Any]) -> Verifier:
    """A verifier that says right or wrong, as a reward model does not."""
    if not isinstance(wanted, str | Verifier):
        raise ConfigError(f"The verifier is a spec, such as 'rules', not {wanted!r:.80}.")
    verifier = load_verifier(wanted, **options) if isinstance(wanted, str) else wanted
    if verifier.pairwise:
        raise ConfigError(
            f"'{verifier.name}' is a reward model: it ranks completions, and does not say which "
            "are correct. Give it to the trainer as a reward model, or name a verifier here."
        )
    return verifier


def read_fallback(value: Any, usually: Fallback, can_skip: bool) -> Fallback:
    if value is None:
        return usually
    if value == "raise":
        return "raise"
    if value == "skip" and can_skip:
        return "skip"
    if isinstance(value, int | float) and not isinstance(value, bool) and math.isfinite(value):
        return float(value)
    words = ", 'skip' or 'raise'" if can_skip else " or 'raise', as no rollout can be skipped here"
    raise ConfigError(f"The fallback can't be {value!r}. It is a finite number{words}.")
