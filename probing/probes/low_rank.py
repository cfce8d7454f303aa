"""Wide features, of which only the directions of most variance are told apart.

The features stay as they are, and so does the solution: the directions only guide the solver.
"""

from dataclasses import dataclass
from functools import reduce

import numpy as np

from probing.arrays import Floats
from probing.probes.blocks import Preconditioner, product
from probing.probes.standardising import Standardised, pieces_of

DIRECTIONS = 256
SAMPLE = 768  # rows in which they are looked for
FEW_CLASSES = 6
NEGLIGIBLE = 1e-5  # of the largest variance


@dataclass(frozen=True)
class LowRank(Standardised):
    directions: Floats  # features × directions, orthonormal
    squares: Floats  # for each row: along each direction, then the mean along all others

    def preconditioner(self, spread: Floats, l2: float) -> Preconditioner:
        curvature = product(spread, self.squares) / np.float32(len(self.rows)) + np.float32(l2)
        along, elsewhere = np.split(np.reciprocal(curvature), [-1], axis=1)

        def precondition(gradient: Floats) -> Floats:
            parts = product(gradient, self.directions) * (along - elsewhere)
            step: Floats = gradient * elsewhere + product(parts, self.directions.T)
            return step

        return precondition

    # BLAS would copy the whole table for a product of matrices. With few classes it is quicker to
    # multiply one vector after another by a piece that is in the cache.

    def _times_rows(self, weights: Floats) -> Floats:
        if len(weights) > FEW_CLASSES:
            return super()._times_rows(weights)
        parts = [self.table[piece] @ weights[:-1, :, None] for piece in pieces_of(self.table)]
        return _with_last_class(np.hstack(parts)[:, :, 0])

    def _times_columns(self, values: Floats) -> Floats:
        if len(values) > FEW_CLASSES:
            return super()._times_columns(values)
        parts = (values[:-1, None, piece] @ self.table[piece] for piece in pieces_of(self.table))
        return _with_last_class(reduce(np.add, parts)[:, 0])


def _with_last_class(others: Floats) -> Floats:
    """Weights and errors both sum to zero over the classes, and so do their products."""
    return np.vstack([others, -others.sum(axis=0)])


def with_main_directions(features: Standardised) -> LowRank:
    table = features.table
    directions = _main_directions(features)
    along = np.square(table @ directions)
    left = np.maximum(np.einsum("rf,rf->r", table, table) - along.sum(axis=1), 0)
    squares = np.column_stack([along, left / max(table.shape[1] - directions.shape[1], 1)])
    return LowRank(table, features.rows, features.centre, features.scale, directions, squares)


def _main_directions(features: Standardised) -> Floats:
    """From the products of a sample's rows with each other, which are fewer than the features."""
    drawn = np.random.default_rng(0).permutation(features.rows)[:SAMPLE]
    chosen, counts = np.unique(drawn, return_counts=True)
    sample = features.table[chosen] * np.sqrt(counts, dtype=np.float32)[:, None]
    variances, mixes = np.linalg.eigh(sample @ sample.T)
    kept = np.flatnonzero(variances > NEGLIGIBLE * variances[-1])[-DIRECTIONS:]
    return np.asarray(sample.T @ (mixes[:, kept] / np.sqrt(variances[kept])))
