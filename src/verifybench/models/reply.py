"""What goes to a model, and what comes back."""

import math
import re
from collections.abc import Sequence
from typing import TypedDict

import msgspec

from verifybench.core.errors import ProviderError
from verifybench.core.failure import Cause, Failure, FailureError
from verifybench.core.verdict import Usage

_THINKING_TAGS = "think|thinking|thought|reasoning|seed:think"
_THINKING_START = re.compile(rf"\s*(<({_THINKING_TAGS})>|\[THINK\])", re.IGNORECASE)
_THINKING_END = re.compile(
    rf"</({_THINKING_TAGS})>|\[/THINK\]|<\|channel\|>final<\|message\|>|assistantfinal",
    re.IGNORECASE,
)


class Message(TypedDict):
    role: str
    content: str


class Reply(msgspec.Struct, frozen=True, omit_defaults=True):
    """The cache stores this struct's JSON."""

    text: str = ""
    reasoning: str = ""
    """The thinking, where the server gave it apart. Otherwise it is in `text`."""
    finish_reason: str = "stop"
    """As the server gave it, such as "stop" or "length"; "refusal" where the model refused."""
    usage: Usage = Usage()
    score: float | None = None
    """What a reward model gives instead of text."""

    def failure(self, cause: Cause, message: str) -> FailureError:
        """The error to raise if this reply is of no use. Its tokens still count."""
        return FailureError(Failure(cause, message, self.text or self.reasoning, self.usage))


def require_answer(reply: Reply) -> str:
    """What the model said after its thinking. Raises `FailureError` unless it finished."""
    if reply.finish_reason in ("refusal", "content_filter"):
        raise reply.failure(Cause.REFUSAL, "the model refused, or its reply was filtered")
    if reply.finish_reason in ("length", "max_tokens", "model_length"):
        tokens = reply.usage.completion_tokens
        raise reply.failure(
            Cause.CUT_OFF,
            f"the reply was cut off at {tokens:,} tokens; a higher max_tokens may help",
        )
    if reply.finish_reason in ("abort", "error"):
        raise reply.failure(Cause.SERVER_ERROR, "the server gave up part way through its reply")
    ends = [match.end() for match in _THINKING_END.finditer(reply.text)]
    answer = reply.text[ends[-1] if ends else 0 :].strip()
    if _THINKING_START.match(answer):
        raise reply.failure(Cause.CUT_OFF, "the reply ended before its thinking did")
    if not answer:
        thought = reply.reasoning or reply.text.strip()
        raise reply.failure(
            Cause.EMPTY_REPLY, "the reply holds only thinking" if thought else "the reply is empty"
        )
    return answer


def bare_text(messages: Sequence[Message]) -> str:
    """The messages as one text, for a model that has no chat template."""
    return "\n\n".join(message["content"] for message in messages)


def scored(outputs: Sequence[float], usage: Usage, model: str) -> Reply:
    """A classifier's reply: its one output or, of two, how far the second leads."""
    if len(outputs) not in (1, 2):
        raise ProviderError(f"'{model}' has {len(outputs)} outputs. A reward model has one or two.")
    score = outputs[0] if len(outputs) == 1 else outputs[1] - outputs[0]
    if not math.isfinite(score):
        raise Reply(usage=usage).failure(Cause.BAD_RESULT, f"the score is {score}")
    return Reply(usage=usage, score=score)
