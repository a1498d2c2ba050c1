"""A chat model on an OpenAI-compatible server."""

import re
from collections.abc import Iterator, Sequence
from enum import Enum, auto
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
_NEWER_LIMIT = "max_completion_tokens"
_LIMIT = re.compile(rf"max_(new_|completion_)?tokens|\b{DEFAULT_MAX_TOKENS}\b")


class _Concession(Enum):
    NEWER_LIMIT = auto()
    """OpenAI's reasoning models need the newer field, while Ollama reads only `max_tokens`."""
    NO_TEMPERATURE = auto()
    NO_LIMIT = auto()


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
        self._url = self.address.url + ("/chat/completions" if settings.chat else "/completions")
        self._concessions: frozenset[_Concession] = frozenset()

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
        concessions = self._concessions
        while True:
            body = self._body(messages, sample, concessions)
            try:
                completion = self.post(self._url, body, _Completion)
            except TroubleError as trouble:
                for concession in _called_for(trouble):
                    if self._body(messages, sample, concessions | {concession}) != body:
                        concessions |= {concession}
                        break
                else:
                    raise
            else:
                # Whether the default limit fits depends on each prompt's length.
                self._concessions |= concessions - {_Concession.NO_LIMIT}
                return completion

    def _body(
        self, messages: Sequence[Message], sample: int, concessions: frozenset[_Concession]
    ) -> dict[str, Any]:
        settings = self.settings
        limit, temperature = settings.max_tokens, settings.temperature
        if limit is None and _Concession.NO_LIMIT not in concessions:
            limit = DEFAULT_MAX_TOKENS
        if temperature is None and _Concession.NO_TEMPERATURE not in concessions:
            temperature = 0
        is_newer = _Concession.NEWER_LIMIT in concessions or _NEWER_LIMIT in settings.extra_body
        body = {
            "model": settings.model,
            **({"messages": messages} if settings.chat else {"prompt": bare_text(messages)}),
            _NEWER_LIMIT if is_newer else "max_tokens": limit,
            "temperature": temperature,
            "top_p": settings.top_p,
            "seed": None if settings.seed is None else settings.seed + sample,
        }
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
        body = self._body(longer, 0, self._concessions) | {"max_tokens": 1}
        return self.post(self._url, body, _Completion).counted().prompt_tokens <= read


def _called_for(trouble: TroubleError) -> Iterator[_Concession]:
    said = trouble.said.lower()
    if trouble.cause is Cause.REJECTED_REQUEST:
        if _NEWER_LIMIT in said:
            yield _Concession.NEWER_LIMIT
        if "temperature" in said:
            yield _Concession.NO_TEMPERATURE
    if trouble.cause in (Cause.REJECTED_REQUEST, Cause.CONTEXT_OVERFLOW) and _LIMIT.search(said):
        yield _Concession.NO_LIMIT
