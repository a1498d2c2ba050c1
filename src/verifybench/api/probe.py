"""Trying to game verifiers."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from verifybench.analysis.probe import Probe, probe_run
from verifybench.analysis.probe_cases import probe_rows
from verifybench.api.specs import VerifierLike, as_verifiers
from verifybench.core.digest import digest_of
from verifybench.core.errors import ConfigError
from verifybench.data import Need
from verifybench.runs.grading import grade
from verifybench.runs.runner import Runner
from verifybench.runs.source import Data, Source


def probe(
    verifiers: VerifierLike | Sequence[VerifierLike] = "rules",
    data: Data = "starter",
    *,
    out: str | Path | None = None,
    columns: Mapping[str, str] | None = None,
    limit: int | None = None,
    config: str | Path | None = None,
    workers: int | None = None,
    ray: str | None = None,
    progress: bool = True,
    **options: Any,
) -> Probe:
    """Do what `verifybench probe` does. The keywords are those of `evaluate`."""
    runner = Runner(workers, ray, progress)
    loaded = as_verifiers(verifiers, config, options, runner)
    if ranker := next((verifier for verifier in loaded if verifier.pairwise), None):
        raise ConfigError(f"'{ranker.name}' only ranks completions, so it can't be probed.")
    questions = Source.open(data, Need.QUESTIONS, columns).first(limit)
    source = Source(
        f"probes of {questions.name}",
        lambda: probe_rows(questions.rows()),
        # The rows themselves, since a release may add a family.
        lambda: digest_of([digest_of(row) for row in probe_rows(questions.rows())]),
    )
    return probe_run(grade(source, loaded, out, runner))
