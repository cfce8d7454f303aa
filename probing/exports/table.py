"""A table of text, which the page, the terminal, LaTeX and Markdown all show."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from probing.results.wording import MISSING as MISSING
from probing.results.wording import number as number


@dataclass(frozen=True)
class TextTable:
    caption: str
    header: list[str]
    rows: list[list[str]]
    text_columns: int  # these come first, and the rest are numbers
    glossary: dict[str, str] = field(default_factory=dict)
    worded: tuple[str, ...] = ()  # the titles of any later columns that hold words too

    def is_text(self, place: int) -> bool:
        return place < self.text_columns or self.header[place] in self.worded

    def about(self, topic: str) -> "TextTable":
        """With `topic` after its caption."""
        return (
            replace(self, caption=f"{self.caption.removesuffix('.')}. {topic}") if topic else self
        )

    def split(self, fits: Callable[["TextTable"], bool]) -> list["TextTable"]:
        """The columns in as few tables as each `fits`. All begin with the first text columns."""
        groups: list[list[int]] = [[]]
        for place in range(self.text_columns, len(self.header)):
            if groups[-1] and not fits(self._with_columns([*groups[-1], place])):
                groups.append([])
            groups[-1].append(place)
        return list(map(self._with_columns, groups))

    def _with_columns(self, later: list[int]) -> "TextTable":
        places = [*range(self.text_columns), *later]
        header, *rows = ([row[place] for place in places] for row in [self.header, *self.rows])
        return replace(self, header=header, rows=rows)


def percent(value: float | None) -> str:
    if value is None:
        return MISSING
    # Rounding must not turn "nearly all" into "all", nor "a few" into "none".
    return f"{value:.1%}" if 0 < value < 0.01 or 0.99 < value < 1 else f"{value:.0%}"


def signed(value: float) -> str:
    return f"{value:+.3f}".replace("-", "−") if round(value, 3) else "0.000"


def p_value(value: float) -> str:
    return "<0.001" if value < 0.001 else f"{value:.3f}"


def commonest_first(counts: Mapping[str, int]) -> list[tuple[str, int]]:
    """The same order for any order of the keys, which a database may change."""
    return sorted(counts.items(), key=lambda item: (-item[1], item[0]))


def flatten(record: dict[str, Any]) -> dict[str, Any]:
    """Return `record` with its interval as two fields."""
    flat = {}
    for name, value in record.items():
        if name == "interval":
            flat["interval_low"], flat["interval_high"] = value
        else:
            flat[name] = value
    return flat
