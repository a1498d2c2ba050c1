"""Tables of text, drawn for a terminal or as Markdown."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import rich.box
import rich.table
from rich.console import Console
from rich.text import Text

from verifybench.core.text import printable

_MARKDOWN_SPECIAL = re.compile(r"([\\`*\[\]<>|&$~]|(?<!\w)_|_(?!\w))")
_UNLIMITED_WIDTH = 1000


@dataclass(frozen=True)
class Table:
    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    text_columns: Sequence[int] = (0,)
    """These are aligned left and may wrap. The others hold figures."""


Block = Table | str
"""A table, or a sentence."""


def print_blocks(blocks: Iterable[Block]) -> None:
    console = Console()
    if not console.is_terminal:
        console.width = _UNLIMITED_WIDTH
    after_table = False
    for number, block in enumerate(blocks):
        if number and (after_table or isinstance(block, Table)):
            console.print()
        after_table = isinstance(block, Table)
        if isinstance(block, Table):
            console.print(_text(block.title), style="bold")
            with console.capture() as drawn:
                console.print(_terminal_table(block))
            print("\n".join(line.rstrip() for line in drawn.get().splitlines()))
        else:
            console.print(_text(block), soft_wrap=True)


def as_markdown(blocks: Iterable[Block]) -> str:
    return "\n\n".join(
        _markdown_table(block) if isinstance(block, Table) else _escaped(block) for block in blocks
    )


def _terminal_table(table: Table) -> rich.table.Table:
    drawn = rich.table.Table(box=rich.box.SIMPLE_HEAD, show_edge=False, padding=(0, 0, 0, 1))
    for number, heading in enumerate(table.header):
        is_text = number in table.text_columns
        widest = max(len(word) for word in [*heading.split(), *(row[number] for row in table.rows)])
        drawn.add_column(
            _text(heading),
            justify="left" if is_text else "right",
            overflow="fold",
            # A figure is never folded; its heading wraps instead.
            width=None if is_text else widest,
        )
    for row in table.rows:
        drawn.add_row(*map(_text, row))
    return drawn


def _markdown_table(table: Table) -> str:
    columns = range(len(table.header))
    rule = ["---" if number in table.text_columns else "---:" for number in columns]
    lines = [map(_escaped, table.header), rule, *(map(_escaped, row) for row in table.rows)]
    body = "\n".join(f"| {' | '.join(cells)} |" for cells in lines)
    return f"**{_escaped(table.title)}**\n\n{body}"


def _text(text: str) -> Text:
    return Text(printable(text))


def _escaped(text: str) -> str:
    return _MARKDOWN_SPECIAL.sub(r"\\\1", printable(" ".join(text.split())))
