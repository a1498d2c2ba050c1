"""Python functions that do what the commands do."""
