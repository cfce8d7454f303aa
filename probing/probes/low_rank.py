"""Dense features, of which the solver tells apart only the directions of most variance.

The features stay as they are, and so does the solution: the directions only guide the solver.
All directions would take time cubic in the width, and save few steps.
"""

from dataclasses import dataclass

import numpy as np

from probing.probes.blocks import Curvature, FeatureBlock
from probing.probes.devices import Array, namespace
from probing.probes.products import product, times_columns, times_rows
from probing.probes.standardising import Standardised, pieces_of

DIRECTIONS = 128  # and one more for every 32 features
# They are looked for in a sample of rows, and its size costs little where features are few.
FEW_FEATURES = 512
ROWS_FOR_FEW, ROWS_PER_DIRECTION = 2048, 3
NEGLIGIBLE = 1e-5  # of the largest variance


@dataclass(frozen=True)
class LowRank(FeatureBlock):
    directions: Array  # batch × features × directions: orthonormal, or else zero
    along: Array  # batch × rows × directions
    squares: Array  # of those, and then their mean along all other directions

    def curvature(self, shares: Array, total: Array, l2: Array) -> Curvature:
        xp, shares = namespace(shares), self.sums(shares)
        centre, squares = product(shares, self.along), product(shares, self.squares)
        elsewhere = 1 / (total * squares[..., -1:] + l2)
        extra = 1 / (total * xp.clip(squares[..., :-1] - centre**2, 0, None) + l2) - elsewhere

        def divide(gradient: Array) -> Array:
            parts = product(gradient, self.directions) * extra
            return gradient * elsewhere + product(parts, self.directions.mT)

        return Curvature(product(centre, self.directions.mT), divide)

    def _times_rows(self, weights: Array) -> Array:
        return times_rows(weights, self.table)

    def _times_columns(self, values: Array) -> Array:
        return times_columns(values, self.table)


def with_main_directions(features: Standardised) -> LowRank:
    table, xp = features.table, namespace(features.table)
    directions = _main_directions(features)
    along = table @ directions
    squares = xp.square(along)
    lengths = [xp.linalg.vecdot(table[:, at], table[:, at]) for at in pieces_of(table)]
    left = xp.concat(lengths, axis=1) - squares.sum(axis=2)
    others = max(table.shape[2] - directions.shape[2], 1)
    # Where nothing is left, a floor keeps the step from magnifying the rounding of the others.
    left = xp.maximum(left / others, NEGLIGIBLE * xp.amax(squares, axis=2))
    squares = xp.concat([squares, left[..., None]], axis=2)
    return LowRank(table, features.rows, directions, along, squares)


def _main_directions(features: Standardised) -> Array:
    table, xp, width = features.table, namespace(features.table), features.table.shape[2]
    count = DIRECTIONS + width // 32
    drawn = np.random.default_rng(0).permutation(features.rows)
    if width <= min(FEW_FEATURES, len(drawn)):
        sample = table[:, drawn[:ROWS_FOR_FEW]]
        return xp.linalg.eigh(sample.mT @ sample)[1][..., -count:] * 1  # a copy, for BLAS
    sample = table[:, drawn[: ROWS_PER_DIRECTION * count]]
    # From the products of the sample's rows with each other, which are fewer than the features.
    variances, mixes = (each[..., -count:] for each in xp.linalg.eigh(sample @ sample.mT))
    kept = variances > NEGLIGIBLE * variances[:, -1:]
    return sample.mT @ (mixes * (kept / xp.sqrt(xp.where(kept, variances, 1)))[:, None])
