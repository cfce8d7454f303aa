"""Frequency lists: words from the commonest down, or words with their counts in any order."""

import re
from collections.abc import Iterable
from pathlib import Path
from unicodedata import normalize

from probing_data.spelling import caseless
from probing_data.tables import read_table

_NUMBER = re.compile(r"[0-9]+([.,][0-9]+)?([eE][-+]?[0-9]+)?")
_GROUPED = re.compile(r"0|[1-9][0-9]{0,2}([.,'’\s][0-9]{3})*")  # in thousands


def rank(words: Iterable[str]) -> dict[str, int]:
    """The ranks of words that come in order of frequency."""
    return {word: place for place, word in enumerate(dict.fromkeys(map(caseless, words)))}


def read_ranks(path: Path) -> dict[str, int]:
    table = read_table(path)
    rows = [cells for _, cells in table.rows]
    numbers = [_numbers(rows, column) for column in range(table.width)]
    numeric = [at for at, found in enumerate(numbers) if 2 * found.count(None) < len(rows)]
    word = next((column for column in range(table.width) if column not in numeric), None)
    if word is None:
        raise table.error(table.rows[0][0], "expected a word, and perhaps its count.")
    if numeric:
        counted = list(zip(numbers[numeric[-1]], rows, strict=True))
        for (line, _), (count, _) in zip(table.rows[1:], counted[1:], strict=True):
            if count is None:
                raise table.error(line, "expected a word and its count, such as 'house 1234'.")
        counts = {cells: count for count, cells in counted if count is not None}
        are_ranks = numeric[-1] < word and [*counts.values()] == [*range(1, len(counts) + 1)]
        rows = sorted(counts, key=counts.__getitem__, reverse=not are_ranks)
    return rank(normalize("NFC", cells[word]) for cells in rows if len(cells) > word)


def _numbers(rows: list[tuple[str, ...]], column: int) -> list[float | None]:
    cells = [row[column] if column < len(row) else "" for row in rows]
    # 1.234 beside 950 is a thousand, unless another number of the column shows that it is not.
    if all(_GROUPED.fullmatch(cell) or not _NUMBER.fullmatch(cell) for cell in cells):
        cells = [re.sub(r"\D", "", cell) if _GROUPED.fullmatch(cell) else cell for cell in cells]
    return [float(cell.replace(",", ".")) if _NUMBER.fullmatch(cell) else None for cell in cells]
