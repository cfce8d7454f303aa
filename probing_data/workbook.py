"""The cells of an Excel workbook, as text."""

import warnings
import zipfile
from pathlib import Path
from typing import Any

from probing_data.errors import InputError

MAX_UNPACKED_MB = 200
MAX_COLUMNS = 100
MAX_ROWS = 1_048_576  # Excel's own limit


def is_workbook(path: Path) -> bool:
    return zipfile.is_zipfile(path)


def read_sheet(path: Path) -> list[tuple[int, list[str]]]:
    """The numbered rows of the one visible sheet that has any. A formula gives its saved value."""
    try:
        sheets = _read_sheets(path)
    except InputError:
        raise
    except Exception as error:  # openpyxl raises whatever its zip and XML readers do
        raise InputError(
            f"{path.name} is a zip file but not a readable Excel workbook. "
            "Unpack it, or save the table as .xlsx or CSV."
        ) from error
    if len(sheets) > 1:
        raise InputError(
            f"{path.name} has several filled sheets ({', '.join(sheets)}). "
            "Save each table as a file of its own."
        )
    return next(iter(sheets.values()), [])


def _read_sheets(path: Path) -> dict[str, list[tuple[int, list[str]]]]:
    from openpyxl import load_workbook

    with zipfile.ZipFile(path) as archive:
        if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_MB * 1e6:
            raise InputError(f"{path.name} unpacks to over {MAX_UNPACKED_MB} MB. Save it as CSV.")
    with path.open("rb") as file, warnings.catch_warnings(action="ignore"):
        book = load_workbook(file, read_only=True, data_only=True)
        shown = (sheet for sheet in book.worksheets if sheet.sheet_state == "visible")
        sheets = {sheet.title: _rows(sheet, path.name) for sheet in shown}
    return {title: rows for title, rows in sheets.items() if rows}


def _rows(sheet: Any, name: str) -> list[tuple[int, list[str]]]:
    sheet.reset_dimensions()  # some programs write wrong ones
    rows = []
    for line, values in enumerate(sheet.iter_rows(values_only=True), 1):
        if line > MAX_ROWS or any(values[MAX_COLUMNS:]):
            raise InputError(
                f"{name}, line {line}: the sheet is larger than {MAX_ROWS:,} rows "
                f"of {MAX_COLUMNS} columns. Keep only the table."
            )
        if any(cells := [_text(value) for value in values[:MAX_COLUMNS]]):
            rows.append((line, cells))
    return rows


def _text(value: object) -> str:
    """The value as Excel writes it to CSV."""
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    # Excel writes a carriage return as _x000D_, which openpyxl leaves as it is.
    return "" if value is None else str(value).replace("_x000D_", "")
