"""From a task's tables to checked rows of the published format."""

import re
from collections.abc import Sequence
from unicodedata import normalize

from probing_data.errors import InputError
from probing_data.labels import check_spellings, without_decimals
from probing_data.own.header import find_headers, named_columns
from probing_data.rows import Cells
from probing_data.tables import SHEET_ERRORS, Row, Table

MAX_ROWS = 1_000_000
MAX_CLASSES = 1000
MAX_CHARACTERS = 10_000
SHAPES = "Rows are 'word, label' or 'word, word, label' or 'sentence, index, label'."
_NUMBER = re.compile(r"-?\d+([.,]\d*)?([eE][-+]?\d+)?")
_GAP = re.compile(r"[\t\n][ \t\n]*| [ \t\n]+")


def read_rows(tables: Sequence[Table]) -> tuple[list[list[Cells]], bool]:
    """The rows of each table, and whether they are words in sentences. Training comes first."""
    bodies = list(map(_body, tables, find_headers(tables)))
    first = bodies[0]
    in_context = _is_in_context(first)
    for body in bodies:
        if body.width != first.width:
            raise body.error(
                body.rows[0][0], f"found {body.width} columns, but {first.name} has {first.width}."
            )
    _check_labels(bodies)
    rows = [
        [_indexed(body, *row) if in_context else row[1] for row in body.rows] for body in bodies
    ]
    return rows, in_context


def _body(table: Table, header: int | None) -> Table:
    """The rows below the header, with only the task's columns."""
    if len(table.rows) > MAX_ROWS:
        raise InputError(f"{table.name} has over {MAX_ROWS:,} rows. Use a sample of them.")
    if header is None:
        rows, width = table.rows, table.width
        columns = list(range(width > 2 and _is_numbered(rows), width))
    else:
        rows, width = table.rows[header + 1 :], len(table.rows[header][1])
        columns = named_columns(table, header)
    if not rows:
        raise InputError(f"{table.name} has no rows below its header.")
    if len(columns) not in (2, 3):
        raise table.error(rows[0][0], f"found {_columns(len(columns))}. {SHAPES}")
    body = []
    for line, cells in rows:
        if not max(columns) < len(cells) <= width:
            raise table.error(line, f"found {_columns(len(cells))}, expected {width}. {SHAPES}")
        chosen = tuple([normalize("NFC", _GAP.sub(" ", cells[column])) for column in columns])
        if not all(chosen):
            raise table.error(line, "a cell is empty. Fill it in, or remove the row.")
        if max(map(len, chosen)) > MAX_CHARACTERS:
            raise table.error(line, f"a cell has over {MAX_CHARACTERS:,} characters. Shorten it.")
        if chosen[0] in SHEET_ERRORS:  # Excel takes a suffix such as -ing for a formula
            raise table.error(line, f"the word is the spreadsheet error {chosen[0]}. Correct it.")
        body.append((line, (*chosen[:-1], without_decimals(chosen[-1]))))
    return Table(table.name, body)


def _columns(count: int) -> str:
    return f"{count} column{'s' * (count != 1)}"


def _is_numbered(rows: list[Row]) -> bool:
    return any(
        all(cells[0] == str(number) for number, (_, cells) in enumerate(rows, start))
        for start in (0, 1)
    )


def _is_in_context(body: Table) -> bool:
    numbers = sum(bool(_NUMBER.fullmatch(cells[1])) for _, cells in body.rows)
    sentences = any(" " in cells[0] for _, cells in body.rows)
    return body.width == 3 and sentences and 2 * numbers > len(body.rows)


def _indexed(body: Table, line: int, cells: Cells) -> Cells:
    sentence, index, label = cells
    tokens = sentence.count(" ") + 1
    position = float(index.replace(",", ".")) if _NUMBER.fullmatch(index) else -1.0
    if not (position.is_integer() and 0 <= position < tokens):
        raise body.error(
            line,
            f"the index is '{index[:20]}', but must be 0 to {tokens - 1}: "
            "it counts the sentence's space-separated tokens from 0.",
        )
    return sentence, str(int(position)), label


def _check_labels(bodies: Sequence[Table]) -> None:
    train = bodies[0]
    classes = {cells[-1] for _, cells in train.rows}
    if len(classes) == 1:
        raise train.error(
            train.rows[0][0],
            f"this row and all that follow have the label '{classes.pop()[:40]}'. "
            "A task needs at least two classes.",
        )
    if len(classes) > min(MAX_CLASSES, max(10, len(train.rows) // 2)):
        raise InputError(
            f"{train.name} has {len(classes):,} different labels in {len(train.rows):,} rows. "
            f"Is the label in the last column? A task can have up to {MAX_CLASSES:,} classes."
        )
    places: dict[str, str] = {}
    for body in bodies:
        for line, cells in body.rows:
            if cells[-1] not in places:
                places[cells[-1]] = f"{body.name}, line {line}"
    check_spellings(places)
