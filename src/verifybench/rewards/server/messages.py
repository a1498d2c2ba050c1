"""The bodies of requests and replies. Their docstrings and descriptions are the OpenAPI docs."""

import json
import re
from http import HTTPStatus
from typing import Annotated, Any, Self, TypeVar

import msgspec
from fastapi import HTTPException
from msgspec import Meta, Struct

from verifybench.data.plain import Number, plain
from verifybench.rewards.openrlhf import as_rollouts
from verifybench.rewards.outcome import Outcome
from verifybench.rewards.rollout import Rollout
from verifybench.rewards.server.limits import MOST_VALUES

_JSON_STRING = re.compile(rb'"(?:[^"\\]++|\\.)*+"?')


def _field(description: str, example: object, *types: str) -> Meta:
    # Typed for the docs only: a value of the wrong type fails its own rollout, not its batch.
    schema = {"type": list(types)}
    return Meta(description=description, examples=[example], extra_json_schema=schema)


_QUESTION, _REPLY = "What is half of 1?", r"It is \boxed{0.5}."
_Prompt = Annotated[
    Any, _field("Text, templated or not, or chat messages.", _QUESTION, "string", "array", "null")
]
_Completion = Annotated[Any, _field("Text or chat messages.", _REPLY, "string", "array")]
_Reference = Annotated[
    Any, _field("The right answer. A list means any of them.", "1/2", "string", "number", "array")
]
_Query = Annotated[Any, _field("The prompt, then the reply.", f"{_QUESTION} {_REPLY}", "string")]


class Body(Struct, kw_only=True):
    def rollouts(self) -> list[Rollout]:
        raise NotImplementedError


# A misnamed `question` or `opened_thinking` would otherwise change rewards unseen.
class Case(Body, kw_only=True, forbid_unknown_fields=True):
    """One completion to grade."""

    question: _Prompt = None
    reference: _Reference = None
    completion: _Completion
    opened_thinking: Annotated[
        bool,
        _field("True if a chat template opened `<think>` before the completion.", False, "boolean"),
    ] = False

    def rollouts(self) -> list[Rollout]:
        opened = self.opened_thinking or None
        return [Rollout(self.question, self.completion, self.reference, opened_thinking=opened)]


class Batch(Body, forbid_unknown_fields=True):
    """Several completions to grade."""

    cases: list[Case]

    def rollouts(self) -> list[Rollout]:
        return [rollout for case in self.cases for rollout in case.rollouts()]


class OpenRlhfRequest(Body):
    """Three lists of one length."""

    query: list[_Query]
    prompts: list[_Prompt]
    labels: list[_Reference]

    def rollouts(self) -> list[Rollout]:
        return as_rollouts(self.query, self.prompts, self.labels)


class SlimeRequest(Body, kw_only=True):
    """One sample."""

    prompt: _Prompt = None
    response: _Completion
    label: _Reference = None

    def rollouts(self) -> list[Rollout]:
        return [Rollout(self.prompt, self.response, self.label)]


class Result(Struct, kw_only=True):
    """A verdict, or the `error` that kept the case from getting one."""

    reward: Annotated[float | None, Meta(description="1 or 0; else the fallback, or null.")]
    correct: bool | None = None
    certain: bool | None = None
    reason: Annotated[str, Meta(description="The verdict's reason, or the error's cause.")]
    extracted: str | None = None
    expected: str | None = None
    detail: str = ""
    error: str | None = None

    @classmethod
    def of(cls, outcome: Outcome) -> Self:
        if (verdict := outcome.verdict) is None:
            return cls(reward=outcome.reward, reason=outcome.reason, error=str(outcome.error))
        return cls(
            reward=outcome.reward,
            correct=verdict.correct,
            certain=verdict.certain,
            reason=outcome.reason,
            extracted=verdict.extracted,
            expected=verdict.expected,
            detail=verdict.detail,
        )


class Results(Struct):
    """One result for each case, in order."""

    results: list[Result]


class OpenRlhfReply(Struct):
    """Numbers for one query, and lists for several."""

    rewards: float | list[float]
    scores: float | list[float]
    extra_logs: dict[str, float | list[float]]


SomeBody = TypeVar("SomeBody", bound=Body)


def decode(content: bytearray, shape: type[SomeBody]) -> SomeBody:
    if _has_many_values(content) and _has_many_values(_JSON_STRING.sub(b"", content)):
        raise HTTPException(
            HTTPStatus.REQUEST_ENTITY_TOO_LARGE,
            f"The body is over the limit of {MOST_VALUES:,} JSON values. Send smaller batches.",
        )
    # msgspec would refuse a whole body for one lone surrogate, which a cut-off reply can end in.
    try:
        value = json.loads(content, parse_float=Number, parse_int=Number)
    except (ValueError, RecursionError) as error:
        raise HTTPException(HTTPStatus.BAD_REQUEST, f"The body is not JSON: {error}.") from None
    try:
        return msgspec.convert(plain(value), shape)
    except msgspec.ValidationError as error:
        raise HTTPException(HTTPStatus.UNPROCESSABLE_ENTITY, f"{error}. See /docs.") from None


def _has_many_values(content: bytes | bytearray) -> bool:
    return sum(map(content.count, b",[{")) > MOST_VALUES


def encode(reply: object) -> str:
    return json.dumps(msgspec.to_builtins(reply), separators=(",", ":"))
