"""Options that mean the same in every command. Importing this loads nothing heavy."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

import typer

from verifybench.core.errors import ConfigError

_RUNNING = "Running"
_MODELS = "Model verifiers"

Specs = Annotated[
    list[str] | None,
    typer.Option(
        "--verifier",
        "-v",
        metavar="SPEC",
        help="rules, math-verify, judge:MODEL, judge:local:MODEL, reward:MODEL, "
        "python:MODULE:FUNCTION, A+B, vote:A,B,C, or a name from --config.",
        show_default=False,
    ),
]
Config = Annotated[
    Path | None,
    typer.Option(
        metavar="FILE",
        help="TOML file that names verifiers and models. By default $VERIFYBENCH_CONFIG, "
        "else verifybench.toml if it is there.",
    ),
]
Columns = Annotated[
    list[str] | None,
    typer.Option(
        "--column",
        metavar="FIELD=COLUMN",
        help="Read a field from a column that is not recognised, as in reference=gold_answer.",
    ),
]
Limit = Annotated[int | None, typer.Option(min=1, metavar="N", help="Use only the first N rows.")]
Out = Annotated[
    Path | None,
    typer.Option(
        metavar="RUN", help="The run folder, new or to resume. By default under verifybench-runs/."
    ),
]
Json = Annotated[bool, typer.Option("--json", help="Print one JSON object and nothing else.")]

Workers = Annotated[
    int | None,
    typer.Option(
        min=1, metavar="N", help="Worker processes. All cores by default.", rich_help_panel=_RUNNING
    ),
]
Timeout = Annotated[
    float | None,
    typer.Option(
        metavar="SECONDS",
        help="Time limit for one call to a function or a model.",
        rich_help_panel=_RUNNING,
    ),
]
Ray = Annotated[
    str | None,
    typer.Option(
        "--ray",
        metavar="ADDRESS",
        help="Run on this Ray cluster: HOST:PORT, auto, or local for a new one on this machine.",
        rich_help_panel=_RUNNING,
    ),
]

BaseUrl = Annotated[
    str | None,
    typer.Option(
        metavar="URL",
        help="An OpenAI-compatible server. By default $OPENAI_BASE_URL.",
        rich_help_panel=_MODELS,
    ),
]
Concurrency = Annotated[
    int | None,
    typer.Option(min=1, metavar="N", help="Requests in flight at once.", rich_help_panel=_MODELS),
]
WithoutReference = Annotated[
    bool,
    typer.Option("--wo-ref", help="Don't show judges the reference.", rich_help_panel=_MODELS),
]
Prompt = Annotated[
    Path | None,
    typer.Option(
        metavar="FILE",
        help="A judge's template, with {question}, {answer} and {completion}.",
        rich_help_panel=_MODELS,
    ),
]
MaxTokens = Annotated[
    int | None,
    typer.Option(
        min=1,
        metavar="N",
        help="The longest reply, thinking included. By default 8192, if the model has room.",
        rich_help_panel=_MODELS,
    ),
]
Temperature = Annotated[
    float | None,
    typer.Option(min=0, metavar="T", help="By default 0.", rich_help_panel=_MODELS),
]
Retries = Annotated[
    int | None,
    typer.Option(
        min=0,
        metavar="N",
        help="Further tries for a request that the server fails. By default 4.",
        rich_help_panel=_MODELS,
    ),
]
Prices = Annotated[
    tuple[float, float] | None,
    typer.Option(
        metavar="IN OUT",
        help="The prices of a million prompt tokens and of a million reply tokens.",
        rich_help_panel=_MODELS,
    ),
]
Cache = Annotated[
    Path | None,
    typer.Option(
        metavar="FOLDER",
        help="Where replies are kept. By default $VERIFYBENCH_CACHE, else your cache folder.",
        rich_help_panel=_MODELS,
    ),
]
NoCache = Annotated[
    bool,
    typer.Option("--no-cache", help="Neither read nor keep replies.", rich_help_panel=_MODELS),
]


def column_map(pairs: list[str] | None) -> dict[str, str]:
    """Read the values of `--column`."""
    columns = {}
    for pair in pairs or ():
        field, equals, column = pair.partition("=")
        if not (field and equals):
            raise ConfigError(f"--column takes FIELD=COLUMN, as in reference=gold, not '{pair}'.")
        columns[field.strip()] = column
    return columns


def verifier_options(
    timeout: float | None,
    base_url: str | None,
    concurrency: int | None,
    without_reference: bool = False,
    prompt: Path | None = None,
) -> dict[str, Any]:
    """The options that are verifier settings, under the names that TOML files use."""
    return {
        "timeout": timeout,
        "base_url": base_url,
        "concurrency": concurrency,
        "reference": False if without_reference else None,
        "prompt": str(prompt.resolve()) if prompt else None,
    }


def model_options(
    max_tokens: int | None,
    temperature: float | None,
    retries: int | None,
    prices: tuple[float, float] | None,
    cache: Path | None,
    no_cache: bool,
) -> dict[str, Any]:
    """The further options that only models have."""
    input_price, output_price = prices or (None, None)
    return {
        "max_tokens": max_tokens,
        "temperature": temperature,
        "retries": retries,
        "input_price": input_price,
        "output_price": output_price,
        "cache": False if no_cache else cache,
    }


def protect_inputs(inputs: Sequence[str | Path | None], outputs: Sequence[Path | None]) -> None:
    """Refuse to write a result over a file that the command reads."""
    read = {Path(path).resolve() for path in inputs if path}
    for path in outputs:
        if path and path.resolve() in read:
            raise ConfigError(f"{path} is an input of this command. Write to another file.")
