"""Score, build benchmarks for, and deploy answer verifiers."""
