"""The rule-based verifier: find each side's answer, then compare the two."""

from verifybench.rules.verify import read_completion, read_options, read_reference, verify

__all__ = ["read_completion", "read_options", "read_reference", "verify"]
