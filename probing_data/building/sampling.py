"""From all the rows that a task could have to a balanced sample of the published size."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from typing import TypeVar

from probing_data.chance import Chance, lot
from probing_data.rows import Cells
from probing_data.task import SIZES

T = TypeVar("T")

MIN_ROWS = 100  # in each split
MIN_CLASS_ROWS = (20, 2, 2)
MAX_IMBALANCE = 3  # the largest class, in multiples of the second


class TooLittleDataError(Exception):
    """Why a task cannot be built."""


def split_of(key: str, seed: int) -> int:
    point = lot(key, seed) * sum(SIZES)
    return (point >= SIZES[0]) + (point >= SIZES[0] + SIZES[1])


def sample(candidates: Iterable[Iterable[Cells]], chance: Chance) -> list[list[Cells]]:
    """The rows of each split, from its candidates in order of preference."""
    return sample_classes([_by_label(rows) for rows in candidates], chance)


def sample_classes(pools: Sequence[Mapping[str, list[T]]], chance: Chance) -> list[list[T]]:
    """The same, where each split's candidates are given by their label."""
    found = sorted({label for pool in pools for label in pool})
    labels = [
        label
        for label in found
        if all(
            len(pool.get(label, ())) >= least
            for pool, least in zip(pools, MIN_CLASS_ROWS, strict=True)
        )
    ]
    if not found:
        raise TooLittleDataError("no usable word has an unambiguous label for it")
    if len(found) == 1:
        raise TooLittleDataError(f"it would have only one class ({found[0]})")
    if len(labels) < 2:
        raise TooLittleDataError("fewer than two classes have enough words")
    splits = [
        _balanced([pool[label] for label in labels], size)
        for pool, size in zip(pools, SIZES, strict=True)
    ]
    require_rows(splits)
    return [chance.shuffled(rows) for rows in splits]


def require_rows(splits: Sequence[Sequence[object]]) -> None:
    if min(map(len, splits)) < MIN_ROWS:
        train, dev, test = map(len, splits)
        raise TooLittleDataError(
            f"too little data: {train:,} train, {dev:,} dev and {test:,} test rows, "
            f"where each needs {MIN_ROWS}"
        )


def _by_label(rows: Iterable[Cells]) -> defaultdict[str, list[Cells]]:
    pool = defaultdict(list)
    for row in rows:
        pool[row[-1]].append(row)
    return pool


def _balanced(classes: Sequence[list[T]], size: int) -> list[T]:
    """Up to `size` rows: small classes whole, and large ones cut to one level."""
    counts = sorted(map(len, classes))
    levels = range(min(counts[-1], MAX_IMBALANCE * counts[-2]) + 1)
    level = bisect_right(levels, size, key=lambda top: sum(min(top, each) for each in counts)) - 1
    rows = list(chain.from_iterable(each[:level] for each in classes))
    if level < levels[-1]:
        rows += [each[level] for each in classes if len(each) > level][: size - len(rows)]
    return rows
