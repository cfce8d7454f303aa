"""LEACE (Belrose et al., 2023): the least change that leaves vectors uncorrelated with labels.

With C the covariance of the vectors with the labels, and B = Σ⁻¹C, the paper's projection is
I - B (CᵀB)⁺ Cᵀ. That takes one linear system in place of the square root of Σ.
"""

from contextlib import suppress
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from probing.arrays import Flags, Floats
from probing.probes.devices import device_failures, gathered, namespace, placed, to_numpy
from probing.probes.examples import EncodedTask
from probing.probes.memory import room_for

NEGLIGIBLE = 1e-10  # of a variance


@dataclass(frozen=True)
class Leace:
    mean: Floats
    reading: Floats  # features × the concept's dimensions
    removal: Floats  # the concept's dimensions × features
    # What rounding leaves of a wholly erased feature would be standardised into view again.
    is_gone: Flags

    def erased(self, vectors: Floats) -> Floats:
        """In place, and less the mean, since a probe has a bias anyway."""
        vectors -= self.mean
        vectors -= vectors @ self.reading @ self.removal
        vectors[:, self.is_gone] = 0
        return vectors

    def projection(self) -> Floats:
        projection = np.eye(len(self.mean), dtype=np.float32) - self.reading @ self.removal
        projection[:, self.is_gone] = 0
        return projection


def fit_leace(vectors: Floats, task: EncodedTask, device: str | None = None) -> Leace:
    """For the training rows. For a pair, it erases the labels in both places."""
    if device:
        with suppress(*device_failures()):
            return _fit(vectors, task, device)
    width = vectors.shape[1]
    needed = 8 * width * (2 * task.train.targets.size + 2 * width)
    with room_for(needed, task, f"an eraser of {width:,} dimensions"):
        return _fit(vectors, task, None)


def _fit(vectors: Floats, task: EncodedTask, device: str | None) -> Leace:
    (columns,) = gathered([vectors], task.train.targets, device)
    xp = namespace(columns)
    columns = xp.asarray(columns, dtype=xp.float64)
    means = columns.mean(axis=1, keepdims=True)
    columns -= means
    rows = columns.reshape(-1, vectors.shape[1])
    spread = xp.sqrt(xp.einsum("rf,rf->f", rows, rows) / len(rows))
    spread[spread == 0] = 1
    columns /= spread  # the result is the same, but small features are not lost to rounding
    concept = placed(_concept(task), device)
    cross = xp.concat([column.mT @ concept for column in columns], axis=1) / len(rows)
    covariance = rows.mT @ rows
    covariance /= len(rows)
    covariance.reshape(-1)[:: len(spread) + 1] += NEGLIGIBLE  # it may lack some directions
    solved = xp.linalg.solve(covariance, cross)
    sizes, mixes = xp.linalg.eigh(cross.mT @ solved)
    mixes = mixes[:, sizes > NEGLIGIBLE] / xp.sqrt(sizes[sizes > NEGLIGIBLE])
    reading, removal = solved @ mixes, (cross @ mixes).mT
    rows -= rows @ reading @ removal
    is_gone = xp.einsum("rf,rf->f", rows, rows) / len(rows) < NEGLIGIBLE
    parts = means.mean(axis=0)[0], reading / spread[:, None], removal * spread
    mean, reading, removal = (to_numpy(part).astype(np.float32) for part in parts)
    return Leace(mean, reading, removal, to_numpy(is_gone))


def _concept(task: EncodedTask) -> NDArray[np.float64]:
    """Rows × classes. Numbers are standardised, so that their unit and origin play no part."""
    concept = task.perfect_outputs.T
    return concept if task.has_classes else (concept - concept.mean()) / concept.std()
