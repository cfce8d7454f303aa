"""Pearson's r between all units of a set, accumulated in a stream."""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy.cluster.hierarchy import leaves_list, linkage

from probing.arrays import Flags, Floats

Matrix: TypeAlias = NDArray[np.float64]
DECIMALS = 6  # counts are made from the rounded values, so that a reader can repeat them


class Correlation:
    """Merges the batches' centred products, so a large mean costs no precision."""

    def __init__(self, width: int) -> None:
        self.count = 0
        self._mean = np.zeros(width)
        self._products = np.zeros((width, width))
        self._origin: Floats | None = None

    def add(self, values: Floats) -> None:
        """Take in `values`, a batch of n-grams × units."""
        if self._origin is None:
            self._origin = values[0].copy()
        moved = values - self._origin  # exactly zero for a unit that never changes
        mean = np.ones(len(values), np.float32) @ moved / len(values)
        moved -= mean
        step, total = mean - self._mean, self.count + len(values)
        self._products += moved.T @ moved
        self._products += np.outer(step, step * (self.count * len(values) / total))
        self._mean += step * (len(values) / total)
        self.count = total

    @property
    def is_finite(self) -> bool:
        return bool(np.isfinite(self._products.diagonal()).all())

    @property
    def varies(self) -> Flags:
        """Whether each unit varies by more than rounding. Where one does not, r is undefined."""
        spread = np.sqrt(self._products.diagonal() / max(self.count, 1))
        return spread > 1e-6 * np.abs(0 if self._origin is None else self._origin)

    def matrix(self) -> Matrix:
        """Return the correlations, with 0 where r is undefined."""
        norms = np.where(self.varies, np.sqrt(self._products.diagonal()), np.inf)
        r: Matrix = self._products / np.outer(norms, norms)
        r = np.clip((r + r.T) / 2, -1, 1).round(DECIMALS) + 0.0
        np.fill_diagonal(r, 1)
        return r


def pair_values(r: Matrix, varies: Flags) -> Matrix:
    """Return `r` for each unordered pair of units in which each `varies`."""
    return r[np.triu(np.outer(varies, varies), 1)]


def clustered_order(r: Matrix) -> list[int]:
    """Order the units so that correlated ones lie side by side: average linkage on 1 - `r`."""
    if len(r) < 2:
        return [0]
    distances = 1 - r[np.triu_indices(len(r), 1)]
    order: list[int] = leaves_list(linkage(distances, "average")).tolist()
    return order
