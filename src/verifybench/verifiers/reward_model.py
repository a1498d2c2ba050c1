"""A reward model: it scores a completion without the reference, and is judged on pairs."""

from typing import Any, ClassVar

from verifybench.core.case import Case
from verifybench.core.reason import Reason
from verifybench.core.verdict import Verdict
from verifybench.core.verifier import Verifier
from verifybench.models import Message
from verifybench.verifiers.judge import ModelVerifier
from verifybench.verifiers.settings import Context, Settings


class RewardModel(ModelVerifier):
    pairwise = True
    uses_reference = False

    def __call__(self, case: Case) -> Verdict:
        reply = self.model(
            [
                Message(role="user", content=case.question),
                Message(role="assistant", content=case.completion),
            ]
        )
        return Verdict(False, False, Reason.SCORED, score=reply.score, usage=reply.usage)

    def identity(self) -> dict[str, Any]:
        return {"kind": "reward", **self.model.identity()}


class RewardSettings(Settings, frozen=True, kw_only=True):
    argument: ClassVar[str] = "model"
    model: str

    def build(self, context: Context) -> Verifier:
        return RewardModel(context.model(self.model, scoring=True))
