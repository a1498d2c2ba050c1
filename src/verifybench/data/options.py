"""Options that a question pool keeps in a column of their own."""

import re
from string import ascii_uppercase
from typing import Any

from verifybench.core.case import Reference
from verifybench.core.errors import DataError
from verifybench.data.fields import as_list, as_text

_OWN_LABEL = re.compile(r"\s*\(?([A-Z])[).:]\s*")


def read_options(value: Any) -> dict[str, str]:
    """Options by label: from a list, an object, or parallel `label` and `text` lists.

    Options already laid out as one text come under the empty label.
    """
    labels = None
    if isinstance(value, dict) and "text" in value:
        labels, value = as_list(value.get("label")), value["text"]
    elif isinstance(value, dict):
        labels, value = list(value), list(value.values())
    texts = as_list(value)
    if texts is None:
        text = as_text(value).strip()
        return {} if text in ("", "[]") else {"": text}
    if len(texts) > len(labels or ascii_uppercase):
        raise DataError(f"There are more options ({len(texts)}) than labels for them.")
    pairs = zip(map(as_text, labels or ascii_uppercase), texts, strict=False)
    return {label: _unlabelled(as_text(text), label) for label, text in pairs if text is not None}


def _unlabelled(text: str, label: str) -> str:
    match = _OWN_LABEL.match(text)
    return text[match.end() :] if match and match[1] == label else text


def with_options(question: str, options: dict[str, str], reference: Reference) -> str:
    """The question with its options below it, so that it can be asked on its own."""
    if "A" in options and reference in [str(place) for place in range(len(options) + 1)]:
        raise DataError(
            f"The reference {reference} may be an option's position, counted from 0 or from 1. "
            "Store the option's letter instead, or pass --column options= if it is a value."
        )
    if "" in options:
        return question if options[""] in question else f"{question}\n{options['']}"
    if all(
        any(f"{label}{mark} {text}" in question for mark in ".):")
        for label, text in options.items()
    ):
        return question
    return "\n".join([question, *(f"{label}. {text}" for label, text in options.items())])
