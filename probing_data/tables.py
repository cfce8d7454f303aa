"""Tables as people save them: TSV, CSV or an Excel workbook, with titles and blank rows."""

import csv
import io
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import TypeAlias

from probing_data.errors import InputError
from probing_data.text import read_text
from probing_data.workbook import MAX_COLUMNS, is_workbook, read_sheet

Row: TypeAlias = tuple[int, tuple[str, ...]]
"""A line number and the cells, without the spaces around them and the empty ones at the end."""

MAX_LINES = 5_000_000
SAMPLE_ROWS = 500
MAX_TITLE_ROWS = 10
SHEET_ERRORS = {"#N/A", "#NAME?", "#REF!", "#VALUE!", "#DIV/0!", "#NUM!", "#NULL!"}
_SHEET_QUOTING = re.compile(r'(?<![^\t\n])"(?! )(?:[^"\t\n]|"")*+"(?![^\t\n])')


@dataclass(frozen=True)
class Table:
    name: str
    rows: list[Row]  # from the header, if there is one

    @property
    def width(self) -> int:
        """The number of cells that most rows have."""
        return _usual_width(cells for _, cells in self.rows[:SAMPLE_ROWS])[0]

    def header(self, names: Collection[str]) -> int | None:
        """The position of the first row, if any near the top, that holds one of these names."""
        for position, (_, cells) in enumerate(self.rows[:MAX_TITLE_ROWS]):
            if len(cells) >= self.width and any(column_name(cell) in names for cell in cells):
                return position
        return None

    def error(self, line: int, problem: str) -> InputError:
        return InputError(f"{self.name}, line {line}: {problem}")


def column_name(cell: str) -> str:
    """A header's cell without its letter case and punctuation."""
    return re.sub(r"[\W_]", "", cell.lower())


def read_table(path: Path, name: str | None = None) -> Table:
    """The table in a file, whose content decides how it is read. Messages call it `name`."""
    name = name or path.name
    if is_workbook(path):
        return _tidy(name, read_sheet(path))
    return parse_table(name, read_text(path))


def parse_table(name: str, text: str) -> Table:
    if text.count("\n") > MAX_LINES:
        raise InputError(f"{name} has over {MAX_LINES:,} lines. Use a part of it.")
    return _tidy(name, _split(name, text, _separator(name, text)))


def _split(name: str, text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    # Between tabs a quote is ordinary text, unless every quote is as a spreadsheet writes them.
    quoted = '"' in text and (separator in ",;|" or '"' not in _SHEET_QUOTING.sub("", text))
    reader = csv.reader(
        io.StringIO(text),
        delimiter=separator,
        quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
        skipinitialspace=True,
        strict=True,
    )
    line = 1
    try:
        for cells in reader:
            if len(cells) > MAX_COLUMNS and any(cells[MAX_COLUMNS:]):
                raise InputError(
                    f"{name}, line {line}: found over {MAX_COLUMNS} columns. "
                    "Is this the right file? Keep only the columns that are needed."
                )
            yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(
            f"{name}, line {line}: a cell has an unmatched quote or is far too long. "
            "Correct it, or save the table with tabs between the columns."
        ) from error


def _separator(name: str, text: str) -> str:
    """The character that cuts most lines into the same number of cells."""
    lines = list(islice(filter(re.compile(r"[^\s,;|]").search, io.StringIO(text)), SAMPLE_ROWS))
    bare = [re.sub(r'"[^"]*"', "x", line) for line in lines]
    if 2 * sum("\t" in line.strip() for line in lines) >= len(lines):
        return "\t"
    fits = {}
    for separator in ",;| ":
        cut = (line.rstrip(f"{separator}\n").split(separator) for line in bare)
        fits[separator] = _usual_width(cells for cells in cut if len(cells) > 1)[1]
    best, second = sorted(",;|", key=fits.__getitem__, reverse=True)[:2]
    if 2 * fits[best] < len(lines):
        return " " if 2 * fits[" "] > len(lines) else "\t"
    if fits[best] == fits[second]:
        raise InputError(
            f"{name}: both '{best}' and '{second}' could separate the columns. "
            "Add a header row, or save the table with tabs between the columns."
        )
    return best


def _usual_width(rows: Iterable[Collection[str]]) -> tuple[int, int]:
    """The commonest number of cells, and how many rows have it."""
    counts = Counter(map(len, rows))
    return max(counts.items(), key=lambda item: item[::-1], default=(0, 0))


def _tidy(name: str, raw: Iterable[tuple[int, list[str]]]) -> Table:
    rows: list[Row] = []
    for line, cells in raw:
        while cells and not cells[-1].strip():
            cells.pop()
        if cells:
            rows.append((line, tuple(map(str.strip, cells))))
    if not rows:
        raise InputError(f"{name} is empty.")
    if Table(name, rows).width > 1:
        del rows[: _title_rows(rows)]
    margin = 0
    while not any(cells[margin] for _, cells in rows):
        margin += 1
    return Table(name, [(line, cells[margin:]) for line, cells in rows] if margin else rows)


def _title_rows(rows: list[Row]) -> int:
    """A lone cell at the top is a title, unless it may be a word whose row lacks the rest."""
    for position, (line, cells) in enumerate(rows[: min(MAX_TITLE_ROWS, len(rows) - 1)]):
        set_apart = rows[position + 1][0] > line + 1
        if any(cells[:-1]) or (cells[-1].isalpha() and not set_apart):
            return position
    return min(MAX_TITLE_ROWS, len(rows) - 1)
