"""The stages that build a benchmark."""
