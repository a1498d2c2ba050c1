"""From a spec to a verifier."""
