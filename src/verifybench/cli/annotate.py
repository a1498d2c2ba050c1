"""`verifybench annotate`"""

import shlex
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from verifybench.cli import options
from verifybench.cli.output import Exit, note, print_json, say
from verifybench.core.errors import ConfigError
from verifybench.core.files import protect_inputs
from verifybench.core.serving import LOOPBACK, Listener, require_server, url_of

if TYPE_CHECKING:
    from verifybench.annotate.people import Person
    from verifybench.annotate.store import LabelStore

_PEOPLE = "People"
_INSTEAD = "Instead of serving"


def annotate(
    workspace: Annotated[
        Path,
        typer.Argument(metavar="WORKSPACE", help="A folder from build, or from audit --annotate."),
    ],
    host: Annotated[
        str, typer.Option(metavar="ADDRESS", help="Where to listen. By default, this machine only.")
    ] = LOOPBACK,
    port: Annotated[
        int, typer.Option(min=0, max=65535, metavar="N", help="0 takes any free port.")
    ] = 8765,
    annotators: Annotated[
        list[str] | None,
        typer.Option(
            "--annotator", metavar="NAME", help="Add a person who labels.", rich_help_panel=_PEOPLE
        ),
    ] = None,
    adjudicators: Annotated[
        list[str] | None,
        typer.Option(
            "--adjudicator",
            metavar="NAME",
            help="Add a person who settles disagreements.",
            rich_help_panel=_PEOPLE,
        ),
    ] = None,
    new_links: Annotated[
        list[str] | None,
        typer.Option(
            "--new-link",
            metavar="NAME",
            help="Replace a link that somebody else has seen.",
            rich_help_panel=_PEOPLE,
        ),
    ] = None,
    links: Annotated[
        bool,
        typer.Option(
            "--links", help="Print the links for --host and --port.", rich_help_panel=_INSTEAD
        ),
    ] = False,
    status: Annotated[
        bool,
        typer.Option(
            "--status", help="Print progress and Cohen's kappa.", rich_help_panel=_INSTEAD
        ),
    ] = False,
    export: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE",
            help="Write the settled rows to a .jsonl file that eval reads.",
            rich_help_panel=_INSTEAD,
        ),
    ] = None,
    to_label_studio: Annotated[
        Path | None,
        typer.Option(
            metavar="FOLDER",
            help="Write each person's open tasks, and the labelling configuration.",
            rich_help_panel=_INSTEAD,
        ),
    ] = None,
    from_label_studio: Annotated[
        list[Path] | None,
        typer.Option(
            metavar="FILE", help="Read labels from a JSON export.", rich_help_panel=_INSTEAD
        ),
    ] = None,
    as_json: options.Json = False,
) -> None:
    """Have people label a workspace's rows in a browser.

    Two people label each row, blind, and a third settles their disagreements. Each gets a secret
    link, which stays the same when the server is started again.

    Examples:

    - `verifybench annotate W`
    - `verifybench annotate W --annotator ana --annotator ben --adjudicator cleo`
    - `verifybench annotate W --status`
    - `verifybench annotate W --export hard.jsonl`
    """
    from verifybench.annotate.people import Role
    from verifybench.annotate.store import STORE_FILE, LabelStore

    if not (workspace / STORE_FILE).is_file():
        raise ConfigError(
            f"{workspace} has no rows to label. Queue some with "
            "`verifybench build CONFIG --out WORKSPACE` or "
            "`verifybench audit FILE --annotate WORKSPACE`."
        )
    if export and export.suffix.lower() != ".jsonl":
        raise ConfigError(f"--export writes JSON Lines, so {export} must end in .jsonl.")
    if links and (as_json or not port):
        raise ConfigError("--links needs the server's own --port, and does not go with --json.")
    protect_inputs(from_label_studio or (), [export])

    with LabelStore(workspace) as store:
        with store.database.transaction():
            named = [store.people.add(name, Role.ANNOTATOR) for name in annotators or ()]
            named += [store.people.add(name, Role.ADJUDICATOR) for name in adjudicators or ()]
            for name in new_links or ():
                store.people.renew_link(name)
        if not (links or status or as_json or export or to_label_studio or from_label_studio):
            _serve(store, workspace, host, port)
        all_taken = _import_labels(store, from_label_studio) if from_label_studio else True
        if to_label_studio:
            _export_tasks(store, named, to_label_studio)
        if export:
            _export_rows(store, export)
        if links:
            _print_links(store, url_of(host, port))
        if status or as_json:
            _print_status(store, as_json)
    raise typer.Exit(Exit.OK if all_taken else Exit.NO)


def _serve(store: "LabelStore", workspace: Path, host: str, port: int) -> None:
    require_server("The labelling page")
    from verifybench.annotate.server import create_app
    from verifybench.annotate.status import progress_sentence

    with Listener(host, port) as listener:
        if not listener.is_loopback:
            note(
                "Other machines can reach this page, and links cross the network unencrypted. "
                "Outside a network that you trust, use an SSH tunnel or an HTTPS proxy."
            )
        say(f"{progress_sentence(store.progress())}. Give each person their own link:\n")
        _print_links(store, listener.url)
        say("\nEach label is saved as it is given. Stop with Ctrl-C.")
        sys.stdout.flush()
        try:
            listener.serve(create_app(store))
        except KeyboardInterrupt:
            command = f"verifybench annotate {shlex.quote(str(workspace))}"
            note(f"\n{progress_sentence(store.progress())}. For more, run: {command} --status")
            raise


def _print_links(store: "LabelStore", url: str) -> None:
    store.people.complete_team()
    people = store.people.all()
    width = max(len(person.name) for person in people)
    for person in people:
        say(f"  {person.name:{width}}  {person.role:11}  {url}/#{person.token}")


def _print_status(store: "LabelStore", as_json: bool) -> None:
    from verifybench.annotate.status import status_blocks
    from verifybench.report.tables import print_blocks

    if as_json:
        print_json({"progress": store.progress(), "agreement": store.agreement()})
    else:
        print_blocks(status_blocks(store.progress(), store.agreement()))


def _export_rows(store: "LabelStore", path: Path) -> None:
    from verifybench.annotate.export import export_rows
    from verifybench.report.wording import counted

    verdicts = export_rows(store, path)
    right, wrong, unusable = verdicts[True], verdicts[False], verdicts[None]
    note(
        f"Wrote {counted(right + wrong, 'row')} to {path}, {right:,} of them right. "
        f"Left out: {unusable:,} unusable, {store.progress().remaining:,} not settled."
    )
    note(f"To score verifiers on them: verifybench eval {shlex.quote(str(path))}")


def _export_tasks(store: "LabelStore", named: "list[Person]", folder: Path) -> None:
    from verifybench.annotate.label_studio import CONFIG_FILE, export_tasks
    from verifybench.report.wording import counted

    if not named:
        store.people.complete_team()
    for path, count in export_tasks(store, named or store.people.all(), folder).items():
        note(f"{path}: {counted(count, 'task')}")
    note(f"Make one project for each person, with {folder / CONFIG_FILE} as its interface.")


def _import_labels(store: "LabelStore", paths: list[Path]) -> bool:
    from verifybench.annotate.label_studio import import_labels

    imported = import_labels(store, paths)
    for refusal in imported.refusals:
        note(f"Not imported: {refusal}")
    note(
        f"Labels: {imported.counts['new']:,} new, {imported.counts['changed']:,} changed, "
        f"{imported.counts['known']:,} already known, {len(imported.refusals):,} not imported."
    )
    return not imported.refusals
