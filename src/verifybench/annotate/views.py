"""What the page is sent. Nothing of a row goes out but the texts that `Field` names."""

import jinja2
import msgspec

from verifybench.annotate.desk import Desk
from verifybench.annotate.labels import Label
from verifybench.annotate.passages import (
    Field,
    completion_passage,
    completion_warning,
    last_passage,
)
from verifybench.core.answer_types import AnswerSubtype, AnswerType
from verifybench.report.maths import render_text

_TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader(__package__),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.filters["with_maths"] = render_text
_TEMPLATES.globals["subtypes_by_type"] = {
    kind: [subtype for subtype in AnswerSubtype if subtype.answer_type is kind]
    for kind in AnswerType
}


class Undoable(msgspec.Struct):
    task: str
    words: str


class Screen(msgspec.Struct):
    """Everything on one person's page."""

    name: str
    role: str
    done: int
    left: int
    task: str | None
    html: str
    last: Undoable | None
    withdrawn: Label | None
    """The person's own label on this row, where they have just taken it back."""


def render(template: str, **values: object) -> str:
    return _TEMPLATES.get_template(template).render(values)


def next_screen(desk: Desk, withdrawn: Label | None = None) -> Screen:
    with desk.store.database.transaction():
        task = desk.next_task()
        labels = desk.labels_to_see(task) if task else []
        last, done, left = desk.last_standing(), desk.count_done(), desk.count_left()
    if task:
        row = desk.store.row(task)
        html = render(
            "row.html",
            question=last_passage(row.question),
            reference=last_passage(Field.REFERENCE.text_of(row)),
            completion=completion_passage(row.completion),
            warning=completion_warning(row.completion),
            labels=labels,
        )
    else:
        html = render("idle.html", role=desk.person.role, left=left)
    undoable = Undoable(last.task, str(last.label)) if last else None
    return Screen(desk.person.name, desk.person.role, done, left, task, html, undoable, withdrawn)


def unfolded(text: str, end: int) -> str:
    """The passage that ends where an opened fold did, under a fold for any text before it."""
    return render("passage.html", passage=last_passage(text[:end]))
