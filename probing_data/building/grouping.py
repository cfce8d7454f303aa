"""Grouping millions of rows by their text."""

from collections import defaultdict
from collections.abc import Hashable, Iterable
from itertools import count
from typing import TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

Numbers: TypeAlias = NDArray[np.intp]
Texts: TypeAlias = NDArray[np.object_]
T = TypeVar("T", bound=Hashable)

SEVERAL = -1  # in place of a number on which a group's rows differ


class Groups:
    """The distinct `texts` of a column, in sorted order, and the rows of each."""

    def __init__(self, column: list[str], rows: Iterable[int]) -> None:
        self._rows = array(sorted(rows, key=column.__getitem__))
        ordered = np.fromiter(column, np.object_, len(column))[self._rows]
        is_first = np.ones(len(ordered), dtype=np.bool_)
        is_first[1:] = ordered[1:] != ordered[:-1]
        self._starts = np.flatnonzero(is_first)
        self._sizes = np.diff(self._starts, append=len(ordered))
        self.texts: Texts = ordered[is_first]

    def values(self, column: Numbers, texts: Numbers) -> Iterable[tuple[int, ...]]:
        """For each of these texts, what its rows have."""
        ordered = tuple(column[self._rows].tolist())
        starts, sizes = self._starts[texts].tolist(), self._sizes[texts].tolist()
        return (ordered[start : start + size] for start, size in zip(starts, sizes, strict=True))

    def agreed(self, column: Numbers) -> Numbers:
        """For each text, the number that all its rows have, or `SEVERAL`."""
        ordered = column[self._rows]
        first = ordered[self._starts]
        differing = np.flatnonzero(ordered != first.repeat(self._sizes))
        first[self._starts.searchsorted(differing, side="right") - 1] = SEVERAL
        return first

    def spread(self, of_texts: Numbers) -> Numbers:
        """For each row, the number of its text."""
        column = np.empty_like(self._rows)
        column[self._rows] = of_texts.repeat(self._sizes)
        return column


def numbered(column: Iterable[T]) -> tuple[list[T], Numbers]:
    """The distinct values, and each row's position among them."""
    numbers: defaultdict[T, int] = defaultdict(count().__next__)
    positions = array(map(numbers.__getitem__, column))
    return list(numbers), positions


def array(numbers: Iterable[int]) -> Numbers:
    return np.fromiter(numbers, np.intp)
