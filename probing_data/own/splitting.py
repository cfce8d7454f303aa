"""Cutting one table into train, dev and test rows."""

from collections import defaultdict

from probing_data.chance import lot
from probing_data.errors import InputError
from probing_data.rows import Cells
from probing_data.spelling import caseless
from probing_data.task import SIZES

MIN_ROWS = 20
MIN_SHARE = 0.03


def split_rows(name: str, rows: list[Cells], seed: int, *, in_context: bool) -> list[list[Cells]]:
    """70%, 20% and 10% of each class, with no word (or sentence) in two splits."""
    if len(rows) < MIN_ROWS:
        raise InputError(f"{name} has {len(rows)} rows. A table to split needs {MIN_ROWS} or more.")
    splits: list[list[Cells]] = [[], [], []]
    filled: defaultdict[str, list[int]] = defaultdict(lambda: [0, 0, 0])
    groups = _groups(rows, in_context)
    for key in sorted(groups, key=lambda key: lot(key, seed)):
        group = sorted(groups[key])
        counts = filled[group[0][-1]]
        split = min(range(3), key=lambda each: (counts[each] + len(group) / 2) / SIZES[each])
        counts[split] += len(group)
        splits[split] += group
    if min(map(len, splits)) < MIN_SHARE * len(rows) or len({row[-1] for row in splits[0]}) < 2:
        unit = "sentence" if in_context else "word"
        raise InputError(
            f"{name} cannot be split with each {unit} in one split only: too many rows share "
            f"their {unit}s, or the classes are too small. Add rows, or split it yourself into "
            "three files named train, dev and test."
        )
    return splits


def _groups(rows: list[Cells], in_context: bool) -> dict[str, list[Cells]]:
    """The rows that share a text, directly or through a chain of pairs, by their least text."""
    parents: dict[str, str] = {}

    def root(text: str) -> str:
        while (parent := parents.get(text, text)) != text:
            parents[text] = text = parents.get(parent, parent)
        return text

    if len(rows[0]) == 3 and not in_context:
        for first, second, _ in rows:
            least, other = sorted((root(caseless(first)), root(caseless(second))))
            parents[other] = least
    groups = defaultdict(list)
    for row in rows:
        groups[root(caseless(row[0]))].append(row)
    return groups
