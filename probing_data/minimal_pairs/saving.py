"""Minimal pairs as a table that reads back the same."""

import csv
import io
import json
import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from probing_data.errors import InputError
from probing_data.minimal_pairs.columns import NAMES
from probing_data.minimal_pairs.pair import PairSet

SEPARATORS = {"": "\t", ".tsv": "\t", ".txt": "\t", ".csv": ",", ".jsonl": None, ".json": None}
# A spreadsheet would compute such a cell, so we write a quote before it, and read it without.
FORMULA = re.compile(r"'*[=+\-@]")


def separator_of(path: str | Path) -> str | None:
    """None for JSON Lines."""
    if (suffix := Path(path).suffix.lower()) not in SEPARATORS:
        raise InputError(f"Cannot write pairs to {path}. End its name with .tsv, .csv or .jsonl.")
    return SEPARATORS[suffix]


def pair_records(pair_set: PairSet) -> Iterable[dict[str, Any]]:
    for pair in pair_set.pairs:
        cells: dict[str, Any] = vars(pair) | {"pair_set": pair_set.id}
        for what in ("cue", "target"):
            cells[f"{what}_start"], cells[f"{what}_end"] = cells[what] or (None, None)
        yield {names[0]: cells[role] for role, names in NAMES.items()}


def pairs_text(records: Sequence[Mapping[str, Any]], separator: str | None) -> str:
    """`pair_records`, perhaps with more columns, less those that no pair fills."""
    header = [name for name in records[0] if any(each[name] is not None for each in records)]
    if separator is None:
        rows = ({name: each[name] for name in header} for each in records)
        return "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows)
    text = io.StringIO()
    writer = csv.writer(text, delimiter=separator, lineterminator="\n")
    writer.writerow(header)
    writer.writerows([_escaped(each[name]) for name in header] for each in records)
    return text.getvalue()


def _escaped(cell: Any) -> Any:
    return f"'{cell}" if isinstance(cell, str) and FORMULA.match(cell) else cell


def unescaped(cell: str) -> str:
    return cell.removeprefix("'") if FORMULA.match(cell) else cell
