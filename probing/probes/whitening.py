"""A task's training features in the form that makes logistic regression quick to solve."""

from dataclasses import dataclass

import numpy as np

from probing.arrays import Floats, Indices
from probing.probes.logistic import FeatureBlock

# A feature whose spread is this small beside its size varies only by rounding.
ROUNDING = 1e-6


@dataclass(frozen=True)
class Whitened(FeatureBlock):
    """One column of targets: standardised, then rotated into the eigenbasis of its covariance.

    A rotation leaves the L2 penalty as it is, so the solution is the same, but the features are
    uncorrelated and a diagonal describes the curvature well. All unknown words share a row.
    """

    centre: Floats
    basis: Floats  # table = (vectors - centre) @ basis


def whiten(vectors: Floats, targets: Indices) -> Whitened:
    """Whiten the rows `targets` of `vectors`, one for each training example."""
    distinct, rows = np.unique(targets, return_inverse=True)
    table = np.asarray(vectors[distinct])
    zero = ~table.any(axis=1)
    if zero.any():
        kept = np.arange(len(table))
        kept[zero] = zero.argmax()
        kept, rows = np.unique(kept[rows], return_inverse=True)
        table = table[kept]

    share = (np.bincount(rows) / len(rows)).astype(np.float32)
    size = np.maximum(np.maximum(table.max(axis=0), -table.min(axis=0)), np.finfo(np.float32).tiny)
    table /= size  # so that squares neither overflow nor vanish
    centre = share @ table
    table -= centre
    centre += (residue := share @ table)  # float32 sums need a second pass when the mean is large
    table -= residue
    weighted = table * np.sqrt(share)[:, None]
    covariance = weighted.T @ weighted
    spread = np.sqrt(covariance.diagonal())
    scale = np.where(spread > ROUNDING, 1 / np.maximum(spread, ROUNDING), 0).astype(np.float32)
    _, rotation = np.linalg.eigh(covariance * scale * scale[:, None])
    basis = rotation * scale[:, None]
    rotated = (basis.T @ table.T).T  # stored by column, which BLAS multiplies more quickly
    return Whitened(rotated, rows, centre * size, basis / size[:, None])
