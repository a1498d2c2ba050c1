"""The `verifybench` command.

Command modules import only `options` and `output` at the top, and the rest inside their function,
so that `--help` is quick. Their docstrings are Markdown, and end with examples.
"""

import sys
from importlib import import_module
from importlib.util import find_spec
from typing import Annotated

import typer

from verifybench.cli.output import Exit, note, say
from verifybench.core.errors import VerifyBenchError
from verifybench.core.version import __version__

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode="markdown",
    context_settings={"help_option_names": ["-h", "--help"]},
)

for _name in ("eval", "report", "check", "audit", "probe", "build", "annotate", "serve"):
    if find_spec(f"verifybench.cli.{_name}"):
        _module = import_module(f"verifybench.cli.{_name}")
        app.command(_name)(getattr(_module, "evaluate" if _name == "eval" else _name))


def _show_version(wanted: bool) -> None:
    if wanted:
        say(f"verifybench {__version__}")
        raise typer.Exit


@app.callback()
def _about(
    version: Annotated[
        bool,
        typer.Option("--version", help="Show the version.", callback=_show_version, is_eager=True),
    ] = False,
) -> None:
    """Pick, trust and deploy the verifier that rewards your reasoning model.

    Start with: `verifybench eval starter`
    """


def main() -> None:
    try:
        app(prog_name="verifybench")
    except (VerifyBenchError, OSError) as error:
        note(f"Error: {error}")
        sys.exit(Exit.ERROR)
