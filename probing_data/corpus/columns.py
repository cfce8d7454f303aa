"""Which column of a corpus holds its sentences, and which its labels."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from probing_data.errors import InputError
from probing_data.own.header import LABEL, ROW_NUMBER
from probing_data.tables import SAMPLE_ROWS, Table, column_name

# In order of preference.
TEXT_NAMES = ("text", "sentence", "question", "review", "content", "tweet", "message", "body")
LABEL_NAMES = (*LABEL, "coarselabel", "sentiment", "polarity", "topic", "intent", "target")
NAME_THEM = "Name the columns 'text' and 'label', or say which they are."


class Labelled(NamedTuple):
    line: int
    label: str
    sentence: str


@dataclass(frozen=True)
class Columns:
    """The user's say in how a corpus is read."""

    text: str | None = None  # a column's name, or a key in JSON
    label: str | None = None
    fine_labels: bool = False  # of TREC's COARSE:fine, keep both parts

    @property
    def names(self) -> set[str]:
        given = (column_name(name) for name in (self.text, self.label) if name)
        return {*TEXT_NAMES, *LABEL_NAMES, *given}


def find_header(table: Table, columns: Columns) -> int | None:
    """The position of a row with a name that we know."""
    header = table.header(columns.names)
    # A sentence may be the word "text", and a label "review", but a header comes only once.
    return None if header is None or _is_data(table, header, columns) else header


def rows_of_table(table: Table, header: int | None, columns: Columns) -> list[Labelled]:
    names = table.rows[header][1] if header is not None else ("",) * table.width
    body = Table(table.name, table.rows[0 if header is None else header + 1 :])
    if not body.rows:
        raise InputError(f"{table.name} has no rows below its header.")
    text, label = _choose(body, names, columns)
    rows = []
    for line, cells in body.rows:
        if len(cells) > len(names):
            raise table.error(
                line,
                f"found {len(cells)} columns, expected {len(names)}. Put the sentence in double "
                "quotes, or save the table with tabs between the columns.",
            )
        filled = cells + ("",) * (len(names) - len(cells))
        rows.append(Labelled(line, filled[label], filled[text]))
    return rows


def _is_data(table: Table, position: int, columns: Columns) -> bool:
    known = [
        (column, cell)
        for column, cell in enumerate(table.rows[position][1])
        if column_name(cell) in columns.names
    ]
    below = table.rows[position + 1 :]
    return all(any(cells[at : at + 1] == (cell,) for _, cells in below) for at, cell in known)


def _choose(body: Table, header: Sequence[str], columns: Columns) -> tuple[int, int]:
    names = [column_name(cell) for cell in header]
    text = _named(body, header, columns.text, TEXT_NAMES)
    label = _named(body, header, columns.label, LABEL_NAMES)
    sample = [cells for _, cells in body.rows[:SAMPLE_ROWS]]
    values = [[row[at] for row in sample if at < len(row)] for at in range(len(names))]
    free = [
        at
        for at, name in enumerate(names)
        if at not in (text, label) and not (any(names) and name in ROW_NUMBER)
    ]
    if text is None and free:
        text = max(free, key=lambda at: sum(map(len, set(values[at]))))
        free.remove(text)
    if label is None:
        if len(free) > 1:
            free = [at for at in free if 0 < 2 * len(set(values[at])) <= len(sample)]
        label = free[0] if len(free) == 1 else None
    if text is None or label is None or text == label:
        raise body.error(body.rows[0][0], f"the label's column is not clear. {NAME_THEM}")
    return text, label


def _named(
    body: Table, header: Sequence[str], given: str | None, usual: Sequence[str]
) -> int | None:
    names = [column_name(cell) for cell in header]
    if not given:
        return next((names.index(name) for name in usual if name in names), None)
    if column_name(given) not in filter(None, names):
        has = f"It has: {', '.join(header[:20])}." if any(names) else "Add a header that names it."
        raise InputError(f"{body.name} has no column '{given}'. {has}")
    return names.index(column_name(given))
