"""The progress bar, on standard error and only where a person is watching."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeRemainingColumn


@contextmanager
def progress_bar(
    title: str, total: int, completed: int, wanted: bool
) -> Iterator[Callable[[int, int], None]]:
    """Give a function that takes the rows just finished and the failures so far."""
    console = Console(stderr=True)
    with Progress(
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        MofNCompleteColumn(),
        TimeRemainingColumn(),
        TextColumn("{task.fields[failed]}", style="red"),
        console=console,
        transient=True,
        redirect_stdout=False,
        disable=not (wanted and console.is_terminal),
    ) as bar:
        task = bar.add_task(title, total=total, completed=completed, failed="")
        yield lambda rows, failures: bar.update(
            task, advance=rows, failed=f"{failures:,} failed" if failures else ""
        )
