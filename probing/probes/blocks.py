"""The features of one column of targets, as the solver needs them."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np

from probing.arrays import Floats, Indices

Preconditioner: TypeAlias = Callable[[Floats], Floats]
"""Divides classes × features by an estimate of the objective's curvature."""


@dataclass(frozen=True)
class FeatureBlock:
    """Each distinct vector is held once."""

    table: Any  # distinct vectors × features: a float32 array, dense or sparse
    rows: Indices  # each example's row of the table; every row is used

    def logits(self, weights: Floats) -> Floats:
        """Classes × examples."""
        logits = self._times_rows(weights)
        return logits if self._is_one_to_one else logits.take(self.rows, axis=1)

    def mean_products(self, values: Floats) -> Floats:
        """For each class, the mean over the examples of its value times each feature."""
        sums = values if self._is_one_to_one else self.sums(values, len(values))
        return self._times_columns(sums) / np.float32(len(self.rows))

    def sums(self, values: Iterable[Floats], classes: int) -> Floats:
        """From classes × examples to classes × distinct vectors, one class at a time."""
        sums = np.empty((classes, self.table.shape[0]), np.float32)
        for line, each in zip(sums, values, strict=True):
            line[:] = np.bincount(self.rows, each)
        return sums

    def preconditioner(self, spread: Floats, l2: float) -> Preconditioner:
        """The diagonal of the Hessian. `spread` has the `sums` of p · (1 - p)."""
        curvature = product(spread, self._squares) / np.float32(len(self.rows)) + np.float32(l2)
        return lambda gradient: np.asarray(gradient / curvature)

    def _times_rows(self, weights: Floats) -> Floats:
        return product(weights, self.table.T)

    def _times_columns(self, values: Floats) -> Floats:
        return product(values, self.table)

    @cached_property
    def _squares(self) -> Any:
        return self.table * self.table

    @cached_property
    def _is_one_to_one(self) -> bool:
        return np.array_equal(self.rows, np.arange(len(self.rows)))


def product(by_class: Floats, table: Any) -> Floats:
    """BLAS works on four rows at a time, and is quicker with rows of zeros than with a rest."""
    missing = -len(by_class) % 4
    if not isinstance(table, np.ndarray) or not missing or len(by_class) > 64:
        return np.asarray(by_class @ table)
    zeros = np.zeros((missing, by_class.shape[1]), dtype=np.float32)
    return np.asarray(np.concatenate([by_class, zeros]) @ table)[: len(by_class)]
