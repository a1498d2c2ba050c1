"""The `math-verify` spec."""

from importlib.metadata import version
from typing import Any

from verifybench.core.errors import require_extra
from verifybench.core.verifier import Verifier
from verifybench.verifiers.function import FunctionVerifier, IsolatedSettings
from verifybench.verifiers.settings import Context


class MathVerifyVerifier(FunctionVerifier):
    def identity(self) -> dict[str, Any]:
        return {"kind": "math-verify", "version": version("math-verify")}


class MathVerifySettings(IsolatedSettings, frozen=True):
    def build(self, context: Context) -> Verifier:
        require_extra("math-verify", "math_verify", "The math-verify verifier")
        target = f"{__package__}.math_verify_call:math_verify_verdict"
        return MathVerifyVerifier(target, self.timeout, self.workers)
