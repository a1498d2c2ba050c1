"""A chat model on an OpenAI-compatible server."""

import re
from collections.abc import Sequence
from typing import Annotated, Any

import msgspec

from verifybench.core.failure import Cause, Failure, FailureError
from verifybench.models.endpoint import Endpoint, Response
from verifybench.models.reply import Message, Reply, bare_text
from verifybench.models.settings import DEFAULT_MAX_TOKENS, ModelSettings
from verifybench.models.trouble import TroubleError

_SMALLEST_CONTEXT = 1024
_AT_LEAST_A_TOKEN = re.compile(r"[A-Za-z]+|[0-9]+")
_OLLAMA = "fp_ollama"
_PADDING = " 1 2 3"


class _Part(msgspec.Struct):
    type: str = "text"
    text: str = ""


class _Said(msgspec.Struct):
    content: str | list[_Part] | None = None
    reasoning: Any = None
    reasoning_content: Any = None
    refusal: str | None = None


class _Choice(msgspec.Struct):
    message: _Said | None = None
    text: str | None = None
    finish_reason: str | None = None


class _Completion(Response):
    choices: Annotated[list[_Choice], msgspec.Meta(min_length=1)]
    system_fingerprint: str | None = None

    def reply(self) -> Reply:
        choice = self.choices[0]
        said = choice.message or _Said(choice.text)
        text = said.refusal or said.content or ""
        if isinstance(text, list):
            text = "".join(part.text for part in text if part.type == "text")
        return Reply(
            text,
            str(said.reasoning or said.reasoning_content or ""),
            "refusal" if said.refusal else choice.finish_reason or "stop",
            self.counted(),
        )


class ServedChat(Endpoint):
    def __init__(self, settings: ModelSettings) -> None:
        super().__init__(settings)
        self._path = "/chat/completions" if settings.chat else "/completions"
        # What the server has taught us. Threads may race to set these, but only to the same value.
        self._limit_field = "max_tokens"
        self._default_temperature: float | None = 0

    def ask(self, messages: Sequence[Message], sample: int) -> Reply:
        completion = self._complete(messages, sample)
        reply = completion.reply()
        if self._was_truncated(messages, completion):
            message = (
                f"the server read only {reply.usage.prompt_tokens:,} tokens of the prompt; "
                "give it a longer context (for Ollama, OLLAMA_CONTEXT_LENGTH)"
            )
            usage = self.settings.priced(reply.usage)
            raise FailureError(Failure(Cause.CONTEXT_OVERFLOW, message, usage=usage))
        return reply

    def _complete(self, messages: Sequence[Message], sample: int) -> _Completion:
        """Our own defaults give way to a server that rejects them. The user's settings never do."""
        settings = self.settings
        limit: int | None = settings.max_tokens or DEFAULT_MAX_TOKENS
        while True:
            body = self._body(messages, sample, limit)
            try:
                return self.post(self._path, body, _Completion)
            except TroubleError as trouble:
                if trouble.cause not in (Cause.REJECTED_REQUEST, Cause.CONTEXT_OVERFLOW):
                    raise
                said = trouble.said.lower()
                if "max_tokens" in body and _asks_for_the_newer_field(trouble):
                    self._limit_field = "max_completion_tokens"
                elif (
                    "temperature" in said and "temperature" in body and settings.temperature is None
                ):
                    self._default_temperature = None
                elif not settings.max_tokens and _blames_the_limit(said, limit):
                    limit = None
                else:
                    raise
                if body == self._body(messages, sample, limit):
                    raise

    def _body(self, messages: Sequence[Message], sample: int, limit: int | None) -> dict[str, Any]:
        settings = self.settings
        temperature = settings.temperature
        body = {
            "model": settings.model,
            **({"messages": messages} if settings.chat else {"prompt": bare_text(messages)}),
            self._limit_field: limit,
            "temperature": self._default_temperature if temperature is None else temperature,
            "top_p": settings.top_p,
            "seed": None if settings.seed is None else settings.seed + sample,
        }
        if "max_completion_tokens" in settings.extra_body:
            del body[self._limit_field]
        given = {name: value for name, value in body.items() if value is not None}
        return given | settings.extra_body

    def _was_truncated(self, messages: Sequence[Message], completion: _Completion) -> bool:
        """Ollama cuts a prompt down to its context and says nothing, but its count shows it."""
        read = completion.counted().prompt_tokens
        if read < _SMALLEST_CONTEXT:
            return False
        if read < len(_AT_LEAST_A_TOKEN.findall(bare_text(messages))):
            return True
        if completion.system_fingerprint != _OLLAMA:
            return False
        # A prompt that was read whole counts for more with a few more words. A cut one does not.
        *earlier, last = messages
        longer = [*earlier, Message(role=last["role"], content=last["content"] + _PADDING)]
        again = self.post(self._path, self._body(longer, 0, 1), _Completion)
        return again.counted().prompt_tokens <= read


def _asks_for_the_newer_field(trouble: TroubleError) -> bool:
    """OpenAI's reasoning models take `max_completion_tokens`; Ollama reads only `max_tokens`."""
    return trouble.cause is Cause.REJECTED_REQUEST and "max_completion_tokens" in trouble.said


def _blames_the_limit(said: str, limit: int | None) -> bool:
    names = rf"max_(new_|completion_)?tokens|\b{limit}\b"
    return limit is not None and re.search(names, said) is not None
