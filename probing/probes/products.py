"""Products of a table of features with a few vectors, in which a fit spends most of its time.

On a processor, BLAS would copy the whole table for a product of matrices. With few classes it is
quicker to multiply one vector after another by a piece of the table that stays in the cache.
"""

import numpy as np

from probing.arrays import Floats
from probing.probes.devices import Array

FEW_CLASSES = 6
PIECE = 1 << 17  # numbers


def times_rows(weights: Array, table: Array) -> Array:
    """From batch × classes × features to batch × classes × rows."""
    if not _goes_by_pieces(weights):
        return product(weights, table.mT)
    pieces, rest = _cut(table[0])
    vectors = _independent(weights)
    by_piece = (pieces[:, None] @ vectors[:, :, None])[..., 0]
    by_class = by_piece.swapaxes(0, 1).reshape(len(vectors), -1)
    return _with_last_class(np.hstack([by_class, vectors @ rest.T]))


def times_columns(values: Array, table: Array) -> Array:
    """From batch × classes × rows to batch × classes × features."""
    if not _goes_by_pieces(values):
        return product(values, table)
    pieces, rest = _cut(table[0])
    vectors, last = np.split(_independent(values), [table.shape[1] - len(rest)], axis=1)
    by_piece = vectors.reshape(len(vectors), *pieces.shape[:2]).swapaxes(0, 1).copy()
    sums = (by_piece[:, :, None] @ pieces[:, None]).sum(axis=0)[:, 0]
    return _with_last_class(sums + last @ rest)


def product(by_class: Array, table: Array) -> Array:
    """BLAS works on four rows at a time, and is quicker with rows of zeros than with a rest."""
    _, classes, length = by_class.shape
    if not isinstance(table, np.ndarray) or classes % 4 == 0 or not 1 < classes < 64:
        return by_class @ table
    zeros = np.zeros((1, -classes % 4, length), dtype=np.float32)
    return (np.concatenate([by_class, zeros], axis=1) @ table)[:, :classes]


def _goes_by_pieces(by_class: Array) -> bool:
    return isinstance(by_class, np.ndarray) and 1 < by_class.shape[1] <= FEW_CLASSES


def _cut(table: Floats) -> tuple[Floats, Floats]:
    """Pieces × rows × features, so that one call does them all; and the rows that are left."""
    rows = PIECE // table.shape[1] + 1
    whole = len(table) // rows
    return table[: whole * rows].reshape(whole, rows, table.shape[1]), table[whole * rows :]


def _independent(by_class: Floats) -> Floats:
    """Weights and errors both sum to zero over the classes, so the last class follows."""
    return by_class[0, :-1]


def _with_last_class(others: Floats) -> Floats:
    return np.vstack([others, -others.sum(axis=0)])[None]
