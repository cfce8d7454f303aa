"""Minimal pairs from a table."""

import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace

from probing_data.minimal_pairs.columns import NAMES, PairColumns
from probing_data.minimal_pairs.pair import MinimalPair, PairSet
from probing_data.minimal_pairs.saving import unescaped
from probing_data.tables import Table, column_name
from probing_data.tables.layout import Layout
from probing_data.tables.table import column
from probing_data.task import OWN

MISSING = ("NA", "N/A", "NAN", "NONE", "NULL")  # as R and pandas may write it
WHOLE_NUMBER = re.compile(r"[+-]?([0-9]{1,9})(\.0*)?")


def read_pairs(table: Table, name: str, columns: PairColumns) -> list[PairSet]:
    """One set called `name`, or those that a column `pair_set` names."""
    layout = _layout(table, columns)
    is_escaped = "pair_set" in layout.roles and table.has_header is None
    pairs = defaultdict(list)
    for line, cells in layout.body:
        if len(cells) > layout.width:
            problem = f"found {len(cells)} cells, and the table has {layout.width} columns"
            raise table.error(line, f"{problem}. Put a sentence with a separator in quotes.")
        row = {role: cells[at] for role, at in layout.roles.items() if any(cells[at : at + 1])}
        if is_escaped:
            row = {role: unescaped(cell) for role, cell in row.items()}
        try:
            pairs[row.get("pair_set", name)].append(_pair(row))
        except ValueError as error:
            raise table.error(line, str(error)) from None
    notes, preview = (layout.describe("a pair"),), layout.preview()
    return [
        PairSet(each, each, OWN, tuple(own), notes=notes, preview=preview)
        for each, own in pairs.items()
    ]


def _layout(table: Table, columns: PairColumns) -> Layout:
    names = {role: list(map(column_name, each)) for role, each in NAMES.items()}
    typed = {column_name(str(each)) for each in columns.chosen.values()}
    known = {*names["good"], *names["bad"], *(each for each in typed if not each.isdecimal())}
    layout = Layout(table, known)
    layout.choose_columns(columns.chosen, columns.ignore_columns)
    for role, own in names.items():
        layout.give(role, next(filter(None, (layout.named([each]) for each in own)), []))
    if missing := [role for role in ("good", "bad") if role not in layout.roles]:
        texts = [at for at in layout.free if not layout.is_numeric(at)]
        raise layout.ask(
            "it is not clear which columns have the good and the bad sentences. Call them "
            "sentence_good and sentence_bad.",
            *missing,
            **dict(zip(missing, texts, strict=False)),
        )
    if not layout.header and table.has_header is None and _is_header(layout):
        return _layout(replace(table, rows=layout.body, has_header=True), columns)
    return layout


def _is_header(layout: Layout) -> bool:
    """Whether the first row alone has names where the others have sentences."""

    def is_name(cell: str) -> bool:
        return cell.count(" ") < 2 and cell[-1:].isalnum()

    columns = [column(layout.body, layout.roles[role]) for role in ("good", "bad")]
    return all(rest and is_name(first) and not any(map(is_name, rest)) for first, *rest in columns)


def _pair(row: Mapping[str, str]) -> MinimalPair:
    for role in ("good", "bad"):
        if role not in row:
            raise ValueError(f"the {role} sentence is missing. Fill it in, or remove the row.")
    good, bad, cue, target = row["good"], row["bad"], _span(row, "cue"), _span(row, "target")
    if not (cue or target):  # a stray space would decide the pair
        good, bad = " ".join(good.split()), " ".join(bad.split())
    return MinimalPair(
        good,
        bad,
        cue=cue,
        target=target,
        value=row.get("value"),
        other_value=row.get("other_value"),
        distance=_count(row, "distance"),
        nouns_between=_count(row, "nouns_between"),
        group=row.get("group"),
        phenomenon=row.get("phenomenon"),
    )


def _count(row: Mapping[str, str], role: str) -> int | None:
    """Without its sign, which in MultiBLiMP says that the verb comes first."""
    if row.get(role, "NA").upper() in MISSING:
        return None
    if not (number := WHOLE_NUMBER.fullmatch(row[role])):
        raise ValueError(f"{role} must be a whole number. Correct it, or ignore that column.")
    return int(number[1])


def _span(row: Mapping[str, str], what: str) -> tuple[int, int] | None:
    start, end = _count(row, f"{what}_start"), _count(row, f"{what}_end")
    if start is None and end is None:
        return None
    if start is None or end is None or not start < end <= len(row["good"]):
        raise ValueError(
            f"{what}_start and {what}_end must mark characters of the good sentence, counted from "
            "0 and without the end."
        )
    return start, end
