"""Writing a row in the fields of the released benchmark files."""

from typing import Any

from verifybench.core.row import Row

_WHERE_KNOWN = (
    "answer_type",
    "answer_subtype",
    "source",
    "completion_model",
    "question_id",
    "completion_id",
    "model_labelled",
)


def released_fields(row: Row) -> dict[str, Any]:
    """The row under the official names, then the other columns that it came with."""
    fields: dict[str, Any] = {
        "question": row.question,
        "answer": row.reference,
        "completion": row.completion,
    }
    if row.label is not None:
        fields["gold_correct"] = row.label
    fields |= {name: value for name in _WHERE_KNOWN if (value := getattr(row, name))}
    return fields | {name: value for name, value in row.extra.items() if name not in fields}
