"""Where a table's data starts, and which row names its columns."""

from collections import Counter
from collections.abc import Collection, Sequence
from itertools import takewhile

from probing_data.tables.labels import NUMBER, plain, without_decimals
from probing_data.tables.table import (
    MAX_TITLE_ROWS,
    Table,
    are_sentences,
    column,
    column_name,
    most,
    repeats,
    spread,
)


def count_heading(
    table: Table, names: Collection[str], labels: Collection[str], siblings: Sequence[Table]
) -> int:
    """How many rows stand above the data. The last of them is the header.

    `names` are those of columns, `labels` are known to be data, and `siblings` are the other
    files of the same task.
    """
    if table.has_header is not None:
        return int(table.has_header)
    rows, width = table.rows, table.width
    samples = [column(spread(rows[1:] or rows), at) for at in range(width)]
    # The column of fewest values holds labels or the like. A heading has none of them.
    fewest = 0 if table.roles else min(range(width)[::-1], key=lambda at: len(set(samples[at])))
    counts = Counter[str]()
    for cell, count in Counter([*column(rows, fewest), *labels, *labels]).items():
        counts[plain(without_decimals(cell))] += count
    top = column(rows[: min(MAX_TITLE_ROWS, len(rows))], fewest)
    unique = len([*takewhile(lambda x: not x or counts[plain(without_decimals(x))] == 1, top)])

    def is_header(cells: Sequence[str]) -> bool:
        return len(cells) >= width and not any(map(_fits, cells, samples))

    for at, (_, cells) in enumerate(rows[: min(unique + 1, MAX_TITLE_ROWS)]):
        known = len({*map(column_name, cells)} & {*names})
        is_from_pandas = "".join(cells) == "0123456789"[: max(2, width - (not cells[0]))]
        if (known > 1 and len(cells) >= width) or is_from_pandas:
            return at + 1
        if known and not table.roles and at < unique and is_header(cells):
            return at + 1
    if not (labels or siblings or repeats(samples[fewest]) or any(map(_are_numbers, samples))):
        return 0  # every cell is new, so a name would look like the rest
    # With no name that we know, a row may also be the only one of a rare class.
    if [*counts.values()].count(1) > unique or 2 * unique > len(rows):
        first = next(at for at, (_, cells) in enumerate(rows) if len(cells) >= width)
        is_short = not table.roles and not any(are_sentences([cell]) for cell in rows[first][1])
        unique = first + 1 if first < unique and is_short else 0
    tops = {cells for other in siblings for _, cells in other.rows[:MAX_TITLE_ROWS]}
    for at in reversed(range(unique)):
        if table.roles or (is_header(rows[at][1]) and (rows[at][1] in tops or not siblings)):
            return at + 1
    return 0


def _are_numbers(cells: Sequence[str]) -> bool:
    return most(cells, NUMBER.fullmatch)


def _fits(cell: str, below: Sequence[str]) -> bool:
    """Whether it is a number above numbers, or one of the few values below it."""
    if NUMBER.fullmatch(cell) and _are_numbers(below):
        return True
    return bool(cell) and below.count(cell) > 1 and repeats(below, 10)
