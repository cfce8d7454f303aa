"""Numbers and lists, as sentences and tables write them."""

from collections.abc import Iterable
from dataclasses import dataclass

MISSING = "–"


@dataclass(frozen=True)
class Finding:
    """What one analysis found in a run, in words."""

    analysis: str  # as `--analyses` names it
    title: str
    asks: str
    good: str
    shows: tuple[str, ...]  # sentences, with their numbers
    gist: str  # the same in one sentence without numbers, for the summary


def number(value: float | None) -> str:
    """To three decimals. What rounds to zero has no sign."""
    return MISSING if value is None else f"{value:z.3f}"


def listed(names: Iterable[str]) -> str:
    *others, last = names
    return f"{', '.join(others)} and {last}" if others else last


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
