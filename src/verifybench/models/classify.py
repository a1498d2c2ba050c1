"""A reward model behind a server's `/classify`."""

from collections.abc import Sequence
from typing import Annotated, Any

import msgspec

from verifybench.models.endpoint import Endpoint, Response
from verifybench.models.reply import Message, Reply, bare_text, scored


class _Outputs(msgspec.Struct):
    probs: list[float]


class _Classification(Response):
    data: Annotated[list[_Outputs], msgspec.Meta(min_length=1)]


class ServedScorer(Endpoint):
    def ask(self, messages: Sequence[Message], sample: int) -> Reply:
        settings = self.settings
        text = {"messages": messages} if settings.chat else {"input": bare_text(messages)}
        # Through a sigmoid, high scores would round to the same number, and tie.
        body = {"model": settings.model, **text, "use_activation": False, **settings.extra_body}
        # vLLM serves this route beside /v1, not under it.
        url = self.address.url.removesuffix("/v1") + "/classify"
        response = self.post(url, body, _Classification)
        return scored(response.data[0].probs, response.counted(), settings.model)

    def identity(self) -> dict[str, Any]:
        return super().identity() | {"route": "classify"}
