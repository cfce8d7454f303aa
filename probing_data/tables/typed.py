"""Formats whose cells have types: workbooks, Parquet and JSON. Their libraries load on use."""

import io
import json
import re
import sys
import zipfile
from collections.abc import Iterator, Sequence
from itertools import chain, islice, starmap, takewhile, zip_longest
from pathlib import Path
from subprocess import DEVNULL, PIPE, Popen
from typing import Any

from probing_data.errors import InputError
from probing_data.tables.table import MAX_LINES, Table, filled_rows, sheet_rows
from probing_data.text import Text, check_size

JSON_START = re.compile(r'([#/`].*\n)?\s*(\[\s*)?\{\s*"|\s*\[\s*\[\s*["\d]')
_JSON_VALUE = re.compile(r"[^\s,]")
_FILLED_CELL = re.compile(rb'<c r="([A-Z]+)(\d+)"[^>]*+(?<!/)>')
MAX_EMPTY_CELLS = 5_000_000


def read_workbook(name: str, content: bytes) -> Table:
    """The one visible sheet that has any rows. A formula gives its saved value."""
    from python_calamine import CalamineError, SheetVisibleEnum, load_workbook

    try:
        _check_extent(name, content)
        book = load_workbook(io.BytesIO(content))
        shown = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
        sheets = (book.get_sheet_by_name(title, load_merged_cells=False) for title in shown)
        filled = [sheet for sheet in sheets if sheet.start]
    except (CalamineError, zipfile.BadZipFile) as error:
        raise InputError(
            f"{name} is not a readable workbook ({error}). Save just the table as .xlsx or CSV."
        ) from error
    if len(filled) > 1:
        raise InputError(
            f"{name} has several filled sheets ({', '.join(sheet.name for sheet in filled)}). "
            "Save each table as a file of its own."
        )

    def cell(value: Any) -> str:
        # An error keeps its text in `value`. Excel writes truth values in capitals.
        return (
            str(value).upper() if type(value) is bool else cell_text(getattr(value, "value", value))
        )

    rows: Any = filled[0].iter_rows(preserve_errors=True) if filled else ()
    # A stray cell far below the table makes every row above it part of the sheet.
    numbered = ((line, row) for line, row in enumerate(rows, 1) if row.count("") < len(row))
    return Table(name, sheet_rows(name, ((line, list(map(cell, row))) for line, row in numbered)))


def _check_extent(name: str, content: bytes) -> None:
    """Calamine holds every cell up to the farthest filled one, at 32 bytes each."""
    if not content.startswith(b"PK"):
        return
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        for part in filter(re.compile(r"xl/worksheets/[^/]+$").match, archive.namelist()):
            sheet, columns, row = archive.read(part), set(), b"0"
            for cell in _FILLED_CELL.finditer(sheet):
                columns.add(cell[1].decode())
                row = cell[2]
            last = max(columns, key=lambda letters: (len(letters), letters), default="")
            width = sum(26**at * (ord(letter) - 64) for at, letter in enumerate(last[::-1]))
            if width * int(row) > MAX_EMPTY_CELLS + len(sheet) // 10:
                raise InputError(
                    f"{name} has stray cells as far out as column {last} and row {int(row):,}. "
                    "Delete them, or copy the table into a new workbook."
                )


def read_parquet(name: str, content: bytes) -> Table:
    command = [sys.executable, "-P", str(Path(__file__).with_name("parquet_to_json.py"))]
    rows: list[Sequence[str]] = []
    with Popen(command, stdin=PIPE, stdout=PIPE, stderr=DEVNULL) as child:
        assert child.stdin and child.stdout
        with child.stdin:
            child.stdin.write(content)
        size = 0
        for line in takewhile(lambda line: line.endswith(b"\n"), child.stdout):
            batch = json.loads(line)
            if not rows:
                rows.append([re.sub(r"__index_level_\d+__", "", each) for each in batch])
                continue
            rows += zip(*(map(cell_text, cells) for cells in batch), strict=True)
            check_size(name, size := size + len(line))
            if len(rows) > MAX_LINES:
                raise InputError(f"{name} has over {MAX_LINES:,} rows. Use a part of it.")
    if child.returncode:
        raise InputError(f"{name} is a damaged or cut Parquet file. Get a new copy.")
    return Table(name, filled_rows(name, enumerate(rows)), has_header=True, unit="row")


def parse_json(text: Text) -> Table:
    """JSON Lines, or one document in any of the orientations that pandas writes."""
    values, unit = _json_values(text), "line"
    first = list(islice(values, 2))
    records: Iterator[tuple[int, Any]] = chain(first, values)
    if len(first) == 1:
        records, unit = enumerate(_records(first[0][1]), 1), "row"
    keys: dict[str, object] = {}

    def cells(line: int, record: object) -> tuple[int, list[str]]:
        if isinstance(record, list):
            record = {str(key): cell for key, cell in enumerate(record)}
        if not isinstance(record, dict):
            raise _not_an_object(f"{text.name}, {unit} {line}")
        keys.update(record)
        return line, [cell_text(record.get(key)) for key in keys]

    rows = filled_rows(text.name, starmap(cells, records))
    header = 0, tuple(cell_text(key).strip() for key in keys)
    return Table(text.name, [header, *rows], text.encoding, has_header=True, unit=unit)


def _json_values(text: Text) -> Iterator[tuple[int, Any]]:
    decoder = json.JSONDecoder(parse_int=str, parse_float=str, strict=False)
    content, line, start, end = text.content, 1, 0, 0
    while found := _JSON_VALUE.search(content, end):
        line += content.count("\n", start, start := found.start())
        try:
            value, end = decoder.raw_decode(content, start)
        except (ValueError, RecursionError) as error:
            raise _not_an_object(f"{text.name}, line {getattr(error, 'lineno', line)}") from None
        yield line, value


def _records(document: Any) -> list[Any]:
    match document:
        case {"columns": list(names), "data": [list(), *_] as rows}:
            return [dict(zip(map(str, names), row or (), strict=False)) for row in rows]
        case {"data": [dict(), *_] as rows} | [*rows]:
            return list(rows)
    parts = list(document.values())
    if all(isinstance(part, list) for part in parts):
        return [dict(zip(document, row, strict=True)) for row in zip_longest(*parts)]
    if not all(isinstance(part, dict) for part in parts):
        return [document]
    if len(parts) > len(parts[0]):  # a table has more rows than columns
        return parts
    rows = dict.fromkeys(chain.from_iterable(parts))
    return [{key: part.get(row) for key, part in document.items()} for row in rows]


def _not_an_object(place: str) -> InputError:
    return InputError(
        f"{place}: this is not a JSON object. Put one object on each line, "
        'such as {"text": "Who was Galileo?", "label": "HUM"}.'
    )


def cell_text(value: object) -> str:
    match value:
        case str():  # JSON can spell half a character, which no file or database could store
            return value if value.isascii() else value.encode(errors="replace").decode()
        case float() if value.is_integer():
            return str(int(value))
        case list() if all(isinstance(word, str) for word in value):
            return cell_text(" ".join(value))
    is_missing = value is None or value != value or isinstance(value, list | dict)
    return "" if is_missing else str(value)
