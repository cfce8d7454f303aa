"""Numbers and lists, as sentences and tables write them."""

from collections.abc import Iterable

MISSING = "–"


def number(value: float | None) -> str:
    """To three decimals. What rounds to zero has no sign."""
    return MISSING if value is None else f"{value:z.3f}"


def listed(names: Iterable[str]) -> str:
    *others, last = names
    return f"{', '.join(others)} and {last}" if others else last
