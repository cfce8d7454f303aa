"""Frequency lists: words from the commonest down, or words with their counts in any order."""

import re
from collections.abc import Iterable
from pathlib import Path
from unicodedata import normalize

from probing_data.tables import read_table
from probing_data.task import caseless

_NUMBER = re.compile(r"[0-9]+(\.[0-9]+)?([eE][-+]?[0-9]+)?")


def rank(words: Iterable[str]) -> dict[str, int]:
    """The ranks of words that come in order of frequency."""
    return {word: place for place, word in enumerate(dict.fromkeys(map(caseless, words)))}


def read_ranks(path: Path) -> dict[str, int]:
    table = read_table(path)
    rows = [cells for _, cells in table.rows]
    numeric = [
        column
        for column in range(table.width)
        if 2 * sum(_number(cells, column) is not None for cells in rows) > len(rows)
    ]
    word = next((column for column in range(table.width) if column not in numeric), None)
    if word is None:
        raise table.error(table.rows[0][0], "expected a word, and perhaps its count.")
    if numeric:
        counted = [(_number(cells, numeric[-1]), cells) for cells in rows]
        for (line, _), (count, _) in zip(table.rows[1:], counted[1:], strict=True):
            if count is None:
                raise table.error(line, "expected a word and its count, such as 'house 1234'.")
        counts = {cells: count for count, cells in counted if count is not None}
        are_ranks = numeric[-1] < word and [*counts.values()] == [*range(1, len(counts) + 1)]
        rows = sorted(counts, key=counts.__getitem__, reverse=not are_ranks)
    return rank(normalize("NFC", cells[word]) for cells in rows if len(cells) > word)


def _number(cells: tuple[str, ...], column: int) -> float | None:
    found = column < len(cells) and _NUMBER.fullmatch(cells[column])
    return float(cells[column]) if found else None
