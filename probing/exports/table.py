"""A table of text, which the page, the terminal, LaTeX and Markdown all show."""

from dataclasses import dataclass, field
from typing import Any

MISSING = "–"


@dataclass(frozen=True)
class TextTable:
    caption: str
    header: list[str]
    rows: list[list[str]]
    text_columns: int  # these come first, and the rest are numbers
    glossary: dict[str, str] = field(default_factory=dict)


def number(value: float | None) -> str:
    return MISSING if value is None else f"{value:.3f}"


def percent(value: float | None) -> str:
    if value is None:
        return MISSING
    # Rounding must not turn "nearly all" into "all", nor "a few" into "none".
    return f"{value:.1%}" if 0 < value < 0.01 or 0.99 < value < 1 else f"{value:.0%}"


def signed(value: float) -> str:
    return f"{value:+.3f}".replace("-", "−") if value else "0.000"


def p_value(value: float) -> str:
    return "<0.001" if value < 0.001 else f"{value:.3f}"


def flatten(record: dict[str, Any]) -> dict[str, Any]:
    """Return `record` with its interval as two fields."""
    flat = {}
    for name, value in record.items():
        if name == "interval":
            flat["interval_low"], flat["interval_high"] = value
        else:
            flat[name] = value
    return flat
