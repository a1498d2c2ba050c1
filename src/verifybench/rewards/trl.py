"""TRL's reward function: `GRPOTrainer(..., reward_funcs=reward)`."""

import re
from collections.abc import Callable, Mapping, Sequence
from statistics import fmean
from typing import Any, Unpack

from verifybench.core.errors import DataError
from verifybench.core.verifier import Verifier
from verifybench.rewards.grader import Grader
from verifybench.rewards.outcome import Outcome
from verifybench.rewards.rollout import (
    CLOSE_THINKING,
    OPEN_THINKING,
    Rollout,
    find_prompt,
    read_reference,
    reference_names,
)
from verifybench.rewards.settings import Settings

_LogColumn = Callable[[str, list[Any]], None]

_last_logged: tuple[int, object] = (0, None)


class Reward:
    """A reward function with `Settings`. `column` names the data set's column of references.

    A rollout with no verdict gets None, which TRL leaves out of its group.
    """

    def __init__(
        self,
        verifier: str | Verifier = "rules",
        *,
        column: str | None = None,
        **settings: Unpack[Settings],
    ) -> None:
        self._grader = Grader("skip", True, verifier, **settings)
        self._column = column
        # TRL names metrics and the columns of its log after this.
        self.__name__ = re.sub(r"\W+", "_", f"verifybench_{self._grader.verifier.name}")

    def __call__(
        self,
        prompts: Sequence[object] | None = None,
        completions: Sequence[object] = (),
        completion_ids: Sequence[Sequence[int]] | None = None,
        log_extra: _LogColumn | None = None,
        log_metric: Callable[[str, float], None] | None = None,
        **keywords: Any,
    ) -> list[float | None]:
        if not len(completions):
            return []
        columns = {name: values for name, values in keywords.items() if _is_column(values)}
        references = self._references(columns)
        if prompts is None:
            prompts = [find_prompt(_row(columns, index)) for index in range(len(completions))]
        if not len(prompts) == len(completions) == len(references):
            raise DataError(
                f"There are {len(prompts)} prompts, {len(completions)} completions and "
                f"{len(references)} references. Each completion needs one of each."
            )
        # A reward function is not given the trainer, but `log_extra` is one of its methods.
        trainer = getattr(log_extra, "__self__", None)
        opened = _unseen_thinking(trainer, prompts, completion_ids, self._grader.opened_thinking)
        outcomes = self._grader.grade(
            [
                Rollout(*parts, opened_thinking=opened[index] if opened else None)
                for index, parts in enumerate(zip(prompts, completions, references, strict=True))
            ]
        )
        if log_extra:
            _log_references(log_extra, completions, references)
            self._log_verdicts(log_extra, outcomes)
        if log_metric:
            signals = [outcome.signals() for outcome in outcomes]
            for name in signals[0]:
                log_metric(f"{self.__name__}/{name}", fmean(flags[name] for flags in signals))
        return [outcome.reward for outcome in outcomes]

    def _references(self, columns: Mapping[str, Sequence[object]]) -> Sequence[object]:
        names = [self._column] if self._column else reference_names(columns)
        if len(names) > 1:
            raise DataError(
                f"The reference could be in {' or '.join(map(repr, names))}. "
                f"Say which, as in Reward(column={names[0]!r})."
            )
        if not names or names[0] not in columns:
            cause = f"There is no column {names[0]!r}" if names else "No column holds the reference"
            raise DataError(
                f"{cause}. The columns are: {', '.join(map(repr, columns)) or 'none'}. "
                "Name the right one with Reward(column=NAME), and leave remove_unused_columns off."
            )
        return columns[names[0]]

    def _log_verdicts(self, log: _LogColumn, outcomes: Sequence[Outcome]) -> None:
        verdicts = [outcome.verdict for outcome in outcomes]
        log(f"{self.__name__}_reason", [outcome.reason for outcome in outcomes])
        answers = [None if verdict is None else verdict.extracted for verdict in verdicts]
        log(f"{self.__name__}_answer", answers)


def _is_column(value: object) -> bool:
    return isinstance(value, list | tuple) or hasattr(value, "ndim")


def _row(columns: Mapping[str, Sequence[object]], index: int) -> dict[str, object]:
    return {name: values[index] for name, values in columns.items() if index < len(values)}


def _unseen_thinking(
    trainer: Any,
    prompts: Sequence[object],
    completion_ids: Sequence[Sequence[int]] | None,
    always_opened: bool,
) -> list[bool] | None:
    """Whether each completion is still inside a `<think>` that the chat template opened.

    TRL passes chat prompts without their template, and may take the tags out of a completion, so
    this asks the trainer's tokenizer. None where there is no trainer to ask, or no template.
    """
    tokenizer = getattr(trainer, "processing_class", None)
    if tokenizer is None or completion_ids is None or isinstance(prompts[0], str):
        return None
    keywords = getattr(trainer, "chat_template_kwargs", {}) | {
        "add_generation_prompt": True,
        "tokenize": False,
    }

    def is_unfinished(prompt: Any, ids: Sequence[int]) -> bool:
        text = tokenizer.apply_chat_template(prompt, **keywords)
        opened = always_opened or text.rstrip().endswith(OPEN_THINKING)
        return opened and CLOSE_THINKING not in tokenizer.decode(ids)

    return list(map(is_unfinished, prompts, completion_ids))


def _log_references(log: _LogColumn, batch: object, references: Sequence[object]) -> None:
    """Add the column that `audit` needs, once: a second copy would shift TRL's rows."""
    global _last_logged
    # Keeping `log` itself would keep its trainer, and the model, in memory.
    if _last_logged[0] == hash(log) and _last_logged[1] is batch:
        return
    _last_logged = (hash(log), batch)
    log("reference", [_as_logged(reference) for reference in references])


def _as_logged(value: object) -> str | list[str] | None:
    try:
        reference = read_reference(value)
    except DataError:
        return None
    return reference if isinstance(reference, str) else list(reference)


reward = Reward()
