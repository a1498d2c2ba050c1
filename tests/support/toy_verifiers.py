"""Verifiers whose every answer is written in the completion."""

from verifybench.core.failure import Cause, Failure, FailureError
from verifybench.core.verdict import Verdict
from verifybench.core.verifier import Verifier


class Obedient(Verifier):
    """Reads its letter of the completion: `a` accepts, `r` rejects, `f` fails."""

    def __init__(self, position=0, name=None):
        self.position = position
        self.name = name or f"obedient-{position}"

    def __call__(self, case):
        order = case.completion[self.position]
        if order == "f":
            raise FailureError(Failure(Cause.TIMEOUT, "as ordered"))
        return Verdict(order == "a")

    def identity(self):
        return {"kind": "obedient", "position": self.position}


class Ranker(Verifier):
    """A reward model that scores a completion as the number that it is."""

    name = "ranker"
    pairwise = True

    def __call__(self, case):
        return Verdict(False, score=float(case.completion))

    def identity(self):
        return {"kind": "ranker"}
