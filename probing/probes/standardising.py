"""A task's training features, each with a mean of zero and a spread of one."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from probing.arrays import Floats, Indices
from probing.probes.devices import Array, beside, gathered, namespace
from probing.probes.products import PIECE

# A feature whose spread is this small beside its size varies only by rounding.
ROUNDING = 1e-6
PIECE_ON_GPU = 1 << 22  # numbers of each layer, which bounds the copies


class Standardised(NamedTuple):
    """One column of targets."""

    table: Array  # batch × rows × features
    rows: Indices  # each example's row of the table
    centre: Array
    scale: Array  # table = (vectors - centre) * scale


def standardise(layers: Sequence[Floats], targets: Indices, device: str | None) -> Standardised:
    """The rows `targets` of each layer, one for each training example."""
    # Summing over equal vectors saves a processor work. On a GPU its order would be left to chance.
    used, rows = (targets, np.arange(len(targets))) if device else _distinct(layers[0], targets)
    table = gathered(layers, used, device)
    xp, shares = namespace(table), beside(table, [np.bincount(rows) / len(rows)])

    size = xp.maximum(xp.amax(table, axis=1), -xp.amin(table, axis=1))[:, None]
    size = xp.clip(size, float(np.finfo(np.float32).tiny), None)
    centre = shares @ table / size
    residue, variance = xp.zeros_like(centre), xp.zeros_like(centre)
    for at in pieces_of(table):
        piece = table[:, at]
        piece /= size  # so that squares neither overflow nor vanish
        piece -= centre
        residue += shares[:, at] @ piece  # float32 sums need this when the mean is large
        variance += shares[:, at] @ xp.square(piece)
    spread = xp.sqrt(xp.clip(variance - residue**2, 0, None))
    scale = (spread > ROUNDING) / xp.clip(spread, ROUNDING, None)
    for at in pieces_of(table):
        piece = table[:, at]
        piece -= residue
        piece *= scale
    return Standardised(table, rows, (centre + residue) * size, scale / size)


def pieces_of(table: Array) -> list[slice]:
    """Rows that fit into the processor's cache together."""
    _, rows, features = table.shape
    step = (PIECE if isinstance(table, np.ndarray) else PIECE_ON_GPU) // features + 1
    return [slice(start, start + step) for start in range(0, rows, step)]


def _distinct(vectors: Floats, targets: Indices) -> tuple[Indices, Indices]:
    """The distinct targets, and each one's place among them. All unknown words count as one."""
    distinct, rows = np.unique(targets, return_inverse=True)
    # The first feature rules most vectors out, so that few are read twice.
    maybe = np.flatnonzero(vectors[distinct, 0] == 0)
    zero = maybe[~vectors[distinct[maybe]].any(axis=1)]
    if len(zero):
        distinct[zero] = distinct[zero[0]]
        distinct, rows = np.unique(distinct[rows], return_inverse=True)
    return distinct, rows
