"""Score, build benchmarks for, and deploy answer verifiers."""

from verifybench.core.case import Case
from verifybench.core.reason import Reason
from verifybench.core.verdict import Verdict
from verifybench.core.version import __version__
from verifybench.rules import verify

__all__ = ["Case", "Reason", "Verdict", "__version__", "verify"]
