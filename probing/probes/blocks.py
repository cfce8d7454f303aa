"""The features of one column of targets, as the solver needs them."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from probing.arrays import Indices
from probing.probes.devices import Array

Preconditioner: TypeAlias = Callable[[Array], Array]
"""Divides batch × classes × features by an estimate of the objective's curvature."""


class Curvature(NamedTuple):
    """Of the objective, for each class, by the weights of one block."""

    centre: Array  # the features' mean, with each example weighted by the curvature of its loss
    divide: Preconditioner  # for features from which that is subtracted


@dataclass(frozen=True)
class FeatureBlock(ABC):
    """With NumPy, each distinct vector is held once. On a GPU, each example has its own row."""

    table: Any  # its last two axes are rows and features
    rows: Indices  # each example's row of the table; every row is used

    def outputs(self, weights: Array) -> Array:
        """Batch × classes × examples."""
        outputs = self._times_rows(weights)
        return outputs if self._is_one_to_one else outputs.take(self.rows, axis=2)

    def mean_products(self, values: Array) -> Array:
        """For each class, the mean over the examples of its value times each feature."""
        return self._times_columns(self.sums(values)) / len(self.rows)

    def sums(self, values: Array) -> Array:
        """From a value for each example to one for each row of the table."""
        if self._is_one_to_one:
            return values
        sums = np.empty((*values.shape[:2], self.table.shape[-2]), np.float32)
        for line, each in zip(sums[0], values[0], strict=True):
            line[:] = np.bincount(self.rows, each)
        return sums

    @abstractmethod
    def curvature(self, shares: Array, total: Array, l2: Array) -> Curvature:
        """Each example has its share of the loss's curvature, whose mean is `total`."""

    @abstractmethod
    def _times_rows(self, weights: Array) -> Array: ...

    @abstractmethod
    def _times_columns(self, values: Array) -> Array: ...

    @cached_property
    def _is_one_to_one(self) -> bool:
        return np.array_equal(self.rows, np.arange(len(self.rows)))
