"""The reward server. `limits` and `credentials` import without the `server` extra."""
