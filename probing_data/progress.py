"""How long work tells an interface where it is."""

from collections.abc import Callable
from typing import TypeAlias

Progress: TypeAlias = Callable[[str, float], None]
"""Called with the current step's name and the share of the work that is done, from 0 to 1."""


def silent(step: str, done: float) -> None:
    """The progress of a caller who does not watch."""


def portion(progress: Progress, start: float, end: float) -> Progress:
    """The progress of a part that fills `start` to `end` of the whole."""
    return lambda step, done: progress(step, start + (end - start) * done)
