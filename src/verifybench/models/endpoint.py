"""A model on a server, and whether its trouble costs one row or stops the run."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, TypeVar

import msgspec

from verifybench.core.errors import ServerError
from verifybench.core.failure import Cause, Failure, FailureError
from verifybench.core.verdict import Usage
from verifybench.models.address import Address
from verifybench.models.lazy import Lazy
from verifybench.models.reply import Message, Reply
from verifybench.models.settings import ModelSettings
from verifybench.models.trouble import TroubleError

if TYPE_CHECKING:
    from verifybench.models.client import Client

Shape = TypeVar("Shape")

_TRIAL_SECONDS = 60
_FAILURES_BEFORE_DOUBT = 8
_TRIAL = [Message(role="user", content="Reply with the word OK.")]
_ROW_CAUSES = (Cause.CONTEXT_OVERFLOW, Cause.REFUSAL)
_ADVICE = {
    Cause.REJECTED_REQUEST: "Check the model's name and settings.",
    Cause.CONTEXT_OVERFLOW: "Lower max_tokens.",
    Cause.RATE_LIMITED: "Wait, or lower --concurrency.",
    Cause.TIMEOUT: "Check the server, or lower --concurrency, or raise --timeout.",
    Cause.SERVER_ERROR: "Check that the server is running, and serves this model.",
}


class Tokens(msgspec.Struct):
    prompt_tokens: int | None = None
    completion_tokens: int | None = None


class Response(msgspec.Struct, kw_only=True):
    """The base of the shapes that responses are read into."""

    usage: Tokens | None = None

    def counted(self) -> Usage:
        tokens = self.usage or Tokens()
        return Usage(tokens.prompt_tokens or 0, tokens.completion_tokens or 0)


class Endpoint(ABC):
    """The base of the backends that ask a server."""

    def __init__(self, settings: ModelSettings) -> None:
        self.settings = settings
        self.address = Address(settings.base_url or "", settings.api_key_env)
        self._client = Lazy(partial(_connect, self.address, settings))
        self._failures_in_a_row, self._has_answered = 0, False

    def __call__(self, messages: Sequence[Message], sample: int) -> Reply:
        try:
            return self.ask(messages, sample)
        except TroubleError as trouble:
            raise self._blame(trouble) from None

    @abstractmethod
    def ask(self, messages: Sequence[Message], sample: int) -> Reply:
        """Get a reply through `post`."""

    def identity(self) -> dict[str, Any]:
        return {"model": self.settings.model, "url": self.address.public} | self.settings.sampling()

    def start(self) -> None:
        self._client.get()

    def close(self) -> None:
        self._client.drop()

    def post(self, url: str, body: Mapping[str, Any], shape: type[Shape]) -> Shape:
        """The response as a `shape`, or `TroubleError`."""
        response = self._client.get().exchange(url, body, shape)
        self._failures_in_a_row, self._has_answered = 0, True
        return response

    def _blame(self, trouble: TroubleError) -> FailureError | ServerError:
        """The error to raise: for this row alone, or for every row."""
        if self._advice(trouble):
            return self._stop(trouble)
        if trouble.cause not in _ROW_CAUSES:
            self._failures_in_a_row += 1
        if self._may_meet_every_row(trouble) and (again := self._trial()):
            return self._stop(again)
        return FailureError(Failure(trouble.cause, str(trouble)))

    def _may_meet_every_row(self, trouble: TroubleError) -> bool:
        may_be_a_setting = trouble.cause is Cause.REJECTED_REQUEST or (
            trouble.cause is Cause.CONTEXT_OVERFLOW and self.settings.max_tokens is not None
        )
        return (
            (may_be_a_setting and not self._has_answered)
            or (trouble.status is None and not trouble.timed_out)
            or self._failures_in_a_row >= _FAILURES_BEFORE_DOUBT
        )

    def _trial(self) -> TroubleError | None:
        """Send a request that any working server would soon answer."""
        settings = self.settings
        brief = msgspec.structs.replace(
            settings,
            timeout=min(settings.timeout, _TRIAL_SECONDS),
            retries=min(settings.retries, 1),
        )
        try:
            type(self)(brief).ask(_TRIAL, 0)
        except TroubleError as trouble:
            return trouble
        self._failures_in_a_row, self._has_answered = 0, True
        return None

    def _stop(self, trouble: TroubleError) -> ServerError:
        advice = self._advice(trouble) or _ADVICE.get(trouble.cause, _ADVICE[Cause.SERVER_ERROR])
        return ServerError(
            f"Can't use the model '{self.settings.model}' at {self.address.public} "
            f"({trouble}). {advice}"
        )

    def _advice(self, trouble: TroubleError) -> str:
        """What to do about trouble that is certain to meet every row; otherwise empty."""
        if trouble.is_out_of_credit:
            return "The account is out of credit."
        if trouble.status in (401, 403) and trouble.cause is Cause.REJECTED_REQUEST:
            return self.address.key_advice()
        if trouble.status in (404, 405):
            return "Check the model's name, and the URL, which for most servers ends in /v1."
        if trouble.status in range(300, 400):
            return "Redirects are not followed, so give the URL that it leads to."
        return ""


def _connect(address: Address, settings: ModelSettings) -> "Client":
    from verifybench.models.client import Client

    return Client(address, settings)
