"""Chat models and reward models, on a server or in this process, and the cache of their replies."""

from verifybench.models.loading import load_model
from verifybench.models.model import ChatModel
from verifybench.models.reply import Message, Reply, require_answer
from verifybench.models.settings import ModelSettings

__all__ = ["ChatModel", "Message", "ModelSettings", "Reply", "load_model", "require_answer"]
