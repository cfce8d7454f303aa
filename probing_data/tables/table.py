"""A table's cells as text, whatever the format, without its title and its blank rows."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import TypeAlias

from probing_data.errors import InputError

Row: TypeAlias = tuple[int, tuple[str, ...]]
"""A line number and the cells, without the spaces around them and the empty ones at the end."""

MAX_LINES = 5_000_000
MAX_COLUMNS = 100
MAX_TITLE_ROWS = 10
SAMPLE_ROWS = 500


@dataclass(frozen=True)
class Table:
    name: str
    rows: list[Row]  # from the header, if there is one
    encoding: str = "utf-8"
    has_header: bool | None = None  # None where the format does not say
    unit: str = "line"  # what the rows' numbers count
    roles: tuple[str, ...] = ()  # of the columns, where the format fixes them

    @property
    def width(self) -> int:
        """The number of cells that most rows have."""
        return usual_width(cells for _, cells in self.rows[:SAMPLE_ROWS])[0]

    def header(self, names: Collection[str]) -> int | None:
        """The position of the first row, if any near the top, that holds one of these names."""
        width = self.width
        for position, (_, cells) in enumerate(self.rows[:MAX_TITLE_ROWS]):
            if len(cells) >= width and any(column_name(cell) in names for cell in cells):
                return position
        return None

    def error(self, line: int, problem: str) -> InputError:
        return InputError(f"{self.name}, {self.unit} {line}: {problem}")


def column_name(cell: str) -> str:
    """A header's cell without its letter case and punctuation."""
    return re.sub(r"[\W_]", "", cell.lower())


def usual_width(rows: Iterable[Collection[str]]) -> tuple[int, int]:
    """The commonest number of cells, and how many rows have it."""
    counts = Counter(map(len, rows))
    return max(counts.items(), key=lambda item: item[::-1], default=(0, 0))


def column(rows: Iterable[Row], at: int) -> list[str]:
    return [cells[at] if at < len(cells) else "" for _, cells in rows]


def spread(rows: list[Row]) -> list[Row]:
    """A sample from all over the table, which may be sorted. The odd step sees rows take turns."""
    return rows[:: len(rows) // SAMPLE_ROWS | 1]


def most(cells: Collection[str], test: Callable[[str], object]) -> bool:
    return 2 * sum(1 for cell in cells if test(cell)) > len(cells)


def repeats(cells: Collection[str], times: int = 2) -> bool:
    """Whether each value comes this often on average, as labels do."""
    return times * len(set(cells)) <= len(cells)


def are_sentences(cells: Collection[str]) -> bool:
    return most(cells, lambda cell: cell.count(" ") >= 3 or len(cell) > 40)


def filled_rows(name: str, raw: Iterable[tuple[int, Sequence[str]]]) -> list[Row]:
    rows: list[Row] = []
    for line, untidy in raw:
        cells = tuple(map(str.strip, untidy))
        end = len(cells)
        while end and not cells[end - 1]:
            end -= 1
        if end > MAX_COLUMNS:
            raise InputError(
                f"{name}, line {line}: found over {MAX_COLUMNS} columns. "
                "Is this the right file? Keep only the columns that are needed."
            )
        if end:
            rows.append((line, cells[:end]))
    if not rows:
        raise InputError(f"{name} is empty: it has no rows.")
    return rows


def sheet_rows(name: str, raw: Iterable[tuple[int, Sequence[str]]]) -> list[Row]:
    """The rows of a table that a person laid out, perhaps with a title and a left margin."""
    rows = filled_rows(name, raw)
    if Table(name, rows).width > 1:
        del rows[: _title_rows(rows)]
    margin = 0
    while not any(cells[margin] for _, cells in rows):
        margin += 1
    return [(line, cells[margin:]) for line, cells in rows] if margin else rows


def _title_rows(rows: list[Row]) -> int:
    """A lone cell at the top is a title, unless it may be a word whose row lacks the rest."""
    for position, (line, cells) in enumerate(rows[: min(MAX_TITLE_ROWS, len(rows) - 1)]):
        set_apart = rows[position + 1][0] > line + 1
        if any(cells[:-1]) or (cells[-1].isalpha() and not set_apart):
            return position
    return min(MAX_TITLE_ROWS, len(rows) - 1)
