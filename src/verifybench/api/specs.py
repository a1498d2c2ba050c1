"""The ways in which Python callers name verifiers."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from verifybench.core.errors import ConfigError
from verifybench.core.verifier import Verifier
from verifybench.runs.runner import Runner
from verifybench.verifiers.function import DEFAULT_TIMEOUT, FunctionVerifier
from verifybench.verifiers.hosted import Function
from verifybench.verifiers.registry import Registry, default_specs

VerifierLike = str | Verifier | Function
"""A spec, a verifier, or a function called as `f(question, reference, completion)`."""

_FOR_JUDGES = {"reference": "--wo-ref", "prompt": "--prompt"}


def as_verifiers(
    wanted: VerifierLike | Sequence[VerifierLike] | None,
    config: str | Path | None,
    options: Mapping[str, Any],
    runner: Runner,
) -> list[Verifier]:
    """With nothing wanted, the built-in verifiers that are installed."""
    options = {**options, "workers": runner.worker_count()}
    registry = Registry.from_file(config, options)

    def as_verifier(one: VerifierLike) -> Verifier:
        if isinstance(one, str):
            return registry.load(one)
        if isinstance(one, Verifier):
            one.name = one.name or type(one).__name__
            return one
        name = getattr(one, "__name__", type(one).__name__)
        timeout = options.get("timeout") or DEFAULT_TIMEOUT
        return FunctionVerifier(one, timeout, options["workers"], name)

    several = [wanted] if isinstance(wanted, str) or callable(wanted) else wanted
    verifiers = [as_verifier(one) for one in several or default_specs()]
    # Passed over, these would make the figures seem to be of something that was not run.
    for name, flag in _FOR_JUDGES.items():
        is_unused = name in registry.options.keys() - registry.taken
        if is_unused and options[name] is not True and not all(one.pairwise for one in verifiers):
            raise ConfigError(f"{flag} is for judges, and none is named. Add -v judge:MODEL.")
    return verifiers
