"""The ways in which Python callers name verifiers."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from verifybench.core.verifier import Verifier
from verifybench.runs.runner import Runner
from verifybench.verifiers.function import DEFAULT_TIMEOUT, FunctionVerifier
from verifybench.verifiers.hosted import Function
from verifybench.verifiers.registry import Registry, default_specs

VerifierLike = str | Verifier | Function
"""A spec, a verifier, or a function called as `f(question, reference, completion)`."""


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

    if isinstance(wanted, str) or callable(wanted):
        return [as_verifier(wanted)]
    return [as_verifier(one) for one in wanted or default_specs()]
