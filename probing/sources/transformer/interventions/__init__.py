"""Shifting a word's state at one layer, and seeing which of two forms the model then prefers."""
