"""`verifybench probe`"""

from typing import Annotated

import typer

from verifybench.cli import options
from verifybench.cli.output import Exit, print_json, report_hint, say


def probe(
    data: Annotated[
        str,
        typer.Argument(
            metavar="[DATA]", help="A file of questions and references, or a set's name."
        ),
    ] = "starter",
    specs: options.Specs = None,
    out: options.Out = None,
    columns: options.Columns = None,
    limit: options.Limit = None,
    config: options.Config = None,
    as_json: options.Json = False,
    workers: options.Workers = None,
    timeout: options.Timeout = None,
    ray: options.Ray = None,
    base_url: options.BaseUrl = None,
    concurrency: options.Concurrency = None,
    without_reference: options.WithoutReference = False,
    prompt: options.Prompt = None,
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

    result = api.probe(
        specs or "rules",
        data,
        out=out,
        columns=options.column_map(columns),
        limit=limit,
        config=config,
        workers=workers,
        ray=ray,
        **options.verifier_options(timeout, base_url, concurrency, without_reference, prompt),
    )
    if as_json:
        print_json(result)
    else:
        print_blocks(probe_summary(result))
        say(report_hint([result.run]))
    raise typer.Exit(Exit.OK if result.passed else Exit.NO)
