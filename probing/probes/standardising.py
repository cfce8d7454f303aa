"""A task's training features, each with a mean of zero and a spread of one."""

from dataclasses import dataclass

import numpy as np

from probing.arrays import Floats, Indices
from probing.probes.blocks import FeatureBlock

# A feature whose spread is this small beside its size varies only by rounding.
ROUNDING = 1e-6
PIECE = 1 << 17  # numbers


@dataclass(frozen=True)
class Standardised(FeatureBlock):
    """One column of targets. All unknown words share a row."""

    centre: Floats
    scale: Floats  # table = (vectors - centre) * scale

    @property
    def shares(self) -> Floats:
        """Of the examples, for each row of the table."""
        return _shares(self.rows)

    def raw_weights(self, weights: Floats) -> Floats:
        """From weights for the table to those for `vectors - centre`."""
        return weights * self.scale


def standardise(vectors: Floats, targets: Indices) -> Standardised:
    """The rows `targets` of `vectors`, one for each training example."""
    distinct, rows = np.unique(targets, return_inverse=True)
    # The first feature rules most vectors out, so that few are read twice.
    zero = [
        row for row in np.flatnonzero(vectors[distinct, 0] == 0) if not vectors[distinct[row]].any()
    ]
    if zero:
        distinct[zero] = distinct[zero[0]]
        distinct, rows = np.unique(distinct[rows], return_inverse=True)
    table, shares = np.asarray(vectors[distinct]), _shares(rows)

    size = np.maximum(np.maximum(table.max(axis=0), -table.min(axis=0)), np.finfo(np.float32).tiny)
    table /= size  # so that squares neither overflow nor vanish
    centre = shares @ table
    residue, variance = np.zeros_like(centre), np.zeros_like(centre)
    for piece in pieces_of(table):
        table[piece] -= centre
        residue += shares[piece] @ table[piece]  # float32 sums need this when the mean is large
        variance += shares[piece] @ np.square(table[piece])
    spread = np.sqrt(np.maximum(variance - residue**2, 0))
    scale = np.where(spread > ROUNDING, 1 / np.maximum(spread, ROUNDING), 0).astype(np.float32)
    for piece in pieces_of(table):
        table[piece] -= residue
        table[piece] *= scale
    return Standardised(table, rows, (centre + residue) * size, scale / size)


def pieces_of(table: Floats) -> list[slice]:
    """Rows that fit into the processor's cache together."""
    step = PIECE // table.shape[1] + 1
    return [slice(start, start + step) for start in range(0, len(table), step)]


def _shares(rows: Indices) -> Floats:
    return (np.bincount(rows) / len(rows)).astype(np.float32)
