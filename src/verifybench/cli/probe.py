"""`verifybench probe`"""

from typing import Annotated

import typer

from verifybench.cli import options
from verifybench.cli.groups import Grading
from verifybench.cli.output import Exit, print_json, report_hint, say


def probe(
    shared: Grading,
    data: Annotated[
        str,
        typer.Argument(
            metavar="[DATA]", help="A file of questions and references, or a set's name."
        ),
    ] = "starter",
    specs: options.Specs = None,
    as_json: options.Json = False,
) -> None:
    """Try to game a verifier with completions whose label is known.

    It exits with 1 when a hack gets through, so it can gate a training job. Without -v it probes
    rules.

    Examples:

    - `verifybench probe`
    - `verifybench probe -v python:reward.py:is_correct train.parquet --limit 200`
    """
    from verifybench.api import probe as api
    from verifybench.report.probe_summary import probe_summary
    from verifybench.report.tables import print_blocks

    result = api.probe(specs or "rules", data, **shared.keywords())
    if as_json:
        print_json(result)
    else:
        print_blocks(probe_summary(result))
        families = [family for verifier in result.verifiers for family in verifier.families]
        if any(family.missed or family.failures for family in families):
            say(report_hint([result.run]))
    raise typer.Exit(Exit.OK if result.passed else Exit.NO)
