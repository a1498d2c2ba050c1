"""Metrics, intervals, paired tests, audits and probes."""
