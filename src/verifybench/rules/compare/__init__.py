"""Decide whether two extracted answers agree."""
