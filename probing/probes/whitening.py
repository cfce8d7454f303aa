"""Standardised features, rotated into the eigenbasis of their covariance.

A rotation leaves the L2 penalty as it is, so the solution is the same, but the features are
uncorrelated and a diagonal describes the curvature well. It takes time cubic in the width.
"""

from dataclasses import dataclass

import numpy as np

from probing.arrays import Floats
from probing.probes.standardising import Standardised


@dataclass(frozen=True)
class Whitened(Standardised):
    rotation: Floats  # table = (vectors - centre) * scale @ rotation

    def raw_weights(self, weights: Floats) -> Floats:
        return super().raw_weights(weights @ self.rotation.T)


def whiten(features: Standardised) -> Whitened:
    table, span = features.table, None
    if table.shape[1] > 2 * len(table):  # the solution lies in the span of the few rows
        span, triangle = np.linalg.qr(table.T)
        table = triangle.T
    weighted = table * np.sqrt(features.shares)[:, None]
    _, rotation = np.linalg.eigh(weighted.T @ weighted)
    del weighted
    rotated = (rotation.T @ table.T).T  # stored by column, which BLAS multiplies more quickly
    rotation = rotation if span is None else span @ rotation
    return Whitened(rotated, features.rows, features.centre, features.scale, rotation)
