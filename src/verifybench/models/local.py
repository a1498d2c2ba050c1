"""Models that run in this process, through transformers."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from functools import partial
from pathlib import Path
from typing import Any, ClassVar, NamedTuple

from verifybench.core.digest import digest_of
from verifybench.core.errors import ConfigError, ProviderError, require_extra
from verifybench.core.failure import Cause, Failure, FailureError
from verifybench.core.text import shortened
from verifybench.core.verdict import Usage
from verifybench.models.lazy import Lazy
from verifybench.models.reply import Message, Reply, bare_text, scored
from verifybench.models.settings import DEFAULT_MAX_TOKENS, ModelSettings

_MESSAGE_LENGTH = 400
# torch has one random generator for the whole process.
_sampling = threading.Lock()


class _Loaded(NamedTuple):
    tokenizer: Any
    network: Any

    @property
    def context(self) -> int:
        config = self.network.config.get_text_config()
        return int(getattr(config, "max_position_embeddings", self.tokenizer.model_max_length))


class _Local:
    _auto_class: ClassVar[str]

    def __init__(self, settings: ModelSettings) -> None:
        for module in ("torch", "transformers"):
            require_extra("local", module, f"The local model '{settings.model}'")
        self._settings = settings
        self._loaded = Lazy(partial(_load, self._auto_class, settings))

    def identity(self) -> dict[str, Any]:
        model = self._settings.model
        # Training saves new weights over the old, and hashing them all would take minutes.
        files = sorted(path for path in Path(model).glob("*") if path.is_file())
        stamps = [(path.name, path.stat().st_size, path.stat().st_mtime_ns) for path in files]
        return {"model": model, "local": True, "files": digest_of(stamps)}

    def start(self) -> None:
        self._loaded.get()

    def close(self) -> None:
        self._loaded.drop()

    def _encode(self, messages: Sequence[Message], to_continue: bool) -> tuple[Any, int]:
        """The network's inputs and their length. A text that does not fit is never cut."""
        loaded = self._loaded.get()
        tokenizer = loaded.tokenizer
        messages = [
            Message(role=one["role"], content=_defused(one["content"], tokenizer))
            for one in messages
        ]
        if self._settings.chat and tokenizer.chat_template:
            text = tokenizer.apply_chat_template(
                messages,
                tokenize=False,
                add_generation_prompt=to_continue,
                **self._settings.extra_body.get("chat_template_kwargs", {}),
            )
            inputs = tokenizer(text, add_special_tokens=False, return_tensors="pt", verbose=False)
        else:
            is_pair = not to_continue and len(messages) == 2
            texts = [one["content"] for one in messages] if is_pair else [bare_text(messages)]
            inputs = tokenizer(*texts, return_tensors="pt", verbose=False)
        length = inputs["input_ids"].shape[1]
        if length + to_continue > loaded.context:
            message = f"{length:,} tokens do not fit the model's context of {loaded.context:,}"
            raise FailureError(Failure(Cause.CONTEXT_OVERFLOW, message))
        return inputs.to(loaded.network.device), length


class LocalChat(_Local):
    _auto_class = "AutoModelForCausalLM"

    def __init__(self, settings: ModelSettings) -> None:
        super().__init__(settings)
        if unknown := sorted(settings.extra_body.keys() - {"chat_template_kwargs"}):
            raise ConfigError(f"The local model '{settings.model}' can't take `{unknown[0]}`.")

    def identity(self) -> dict[str, Any]:
        return super().identity() | self._settings.sampling()

    def __call__(self, messages: Sequence[Message], sample: int) -> Reply:
        settings, loaded = self._settings, self._loaded.get()
        inputs, length = self._encode(messages, to_continue=True)
        limit = min(settings.max_tokens or DEFAULT_MAX_TOKENS, loaded.context - length)
        options: dict[str, Any] = {"max_new_tokens": limit, "do_sample": bool(settings.temperature)}
        if settings.temperature:
            options |= {"temperature": settings.temperature, "top_p": settings.top_p or 1.0}
        with _seeded([settings.seed, sample, messages]) if settings.temperature else nullcontext():
            output = loaded.network.generate(
                inputs["input_ids"], attention_mask=inputs["attention_mask"], **options
            )
        tokens = output[0, length:].tolist()
        ends = loaded.network.generation_config.eos_token_id
        has_ended = tokens[-1] in (ends if isinstance(ends, list) else [ends])
        return Reply(
            loaded.tokenizer.decode(tokens[:-1] if has_ended else tokens),
            finish_reason="stop" if has_ended else "length",
            usage=Usage(length, len(tokens)),
        )


class LocalScorer(_Local):
    _auto_class = "AutoModelForSequenceClassification"

    def __call__(self, messages: Sequence[Message], sample: int) -> Reply:
        import torch

        inputs, length = self._encode(messages, to_continue=False)
        with torch.inference_mode():
            outputs = self._loaded.get().network(**inputs).logits[0].float().tolist()
        return scored(outputs, Usage(length), self._settings.model)


@contextmanager
def _seeded(content: object) -> Iterator[None]:
    """The caller may be a trainer, so its random state is put back afterwards."""
    import torch

    with _sampling, torch.random.fork_rng(range(torch.cuda.device_count())):
        torch.manual_seed(int(digest_of(content)[:15], 16))
        yield


def _load(auto_class: str, settings: ModelSettings) -> _Loaded:
    import torch
    import transformers

    try:
        tokenizer = transformers.AutoTokenizer.from_pretrained(
            settings.model, trust_remote_code=False
        )
        device = torch.device(settings.device or ("cuda" if torch.cuda.is_available() else "cpu"))
        network, report = getattr(transformers, auto_class).from_pretrained(
            settings.model,
            # Most processors have no fast half-precision arithmetic.
            dtype=torch.float32 if device.type == "cpu" else "auto",
            trust_remote_code=False,
            output_loading_info=True,
        )
        network.to(device)
    except Exception as error:
        said = shortened(str(error), _MESSAGE_LENGTH)
        raise ProviderError(f"Can't load the model '{settings.model}': {said}") from error
    # transformers fills missing weights with random numbers, and only warns.
    if missing := sorted(report["missing_keys"]):
        raise ProviderError(
            f"'{settings.model}' is not the kind of model that this verifier needs: "
            f"{auto_class} finds no weights for {missing[0]}."
        )
    return _Loaded(tokenizer, network)


def _defused(text: str, tokenizer: Any) -> str:
    """Break up the tokenizer's control tokens, with which a text could forge a turn of the chat."""
    for token in tokenizer.added_tokens_decoder.values():
        if token.special:
            text = text.replace(token.content, f"{token.content[0]} {token.content[1:]}")
    return text
