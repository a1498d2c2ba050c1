"""Trainer adapters and the reward server."""
