"""Our verifier: find the committed answer, read its notation, compare."""
