"""From a model's name to the model."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from verifybench.models.classify import ServedScorer
from verifybench.models.local import LocalChat, LocalScorer
from verifybench.models.model import ChatModel
from verifybench.models.served import ServedChat
from verifybench.models.settings import Tables, model_settings


def load_model(
    name: str,
    tables: Tables | None = None,
    options: Mapping[str, Any] | None = None,
    folder: Path = Path(),
    *,
    scoring: bool = False,
) -> ChatModel:
    """`name` is one of the `[models.NAME]` tables, a server's name for a model, or `local:MODEL`.

    `options` fill the settings that the table leaves open, and the table's paths start at `folder`.
    With `scoring` it is a reward model, whose replies hold a score instead of text.
    """
    settings = model_settings(name, tables or {}, options or {}, folder)
    if settings.local:
        return ChatModel(settings, LocalScorer(settings) if scoring else LocalChat(settings))
    return ChatModel(settings, ServedScorer(settings) if scoring else ServedChat(settings))
