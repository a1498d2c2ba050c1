"""The runner and the run folder."""
