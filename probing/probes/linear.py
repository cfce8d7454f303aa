"""What every protocol takes and gives."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from probing.arrays import Floats, Indices
from probing.probes.examples import Examples


@dataclass(frozen=True)
class Probe:
    """Logits are kept as classes × rows, so that sums over the few classes are vectorised."""

    weights: Floats  # classes × features
    bias: Floats
    centre: Floats | None = None  # subtracted from the features first
    l2: float | None = None
    epochs: int | None = None

    def logits(self, features: Floats) -> Floats:
        if self.centre is not None:
            features = features - self.centre
        return self.weights @ features.T + self.bias[:, None]


def features_of(vectors: Floats, examples: Examples) -> Floats:
    """One row an example; a contrastive task's two vectors stand side by side."""
    return np.asarray(vectors[examples.targets.T]).reshape(len(examples), -1)


def cross_entropy(logits: Floats, labels: Indices) -> float:
    """The mean loss, in nats, over the rows whose label occurs in training."""
    rows = np.flatnonzero(labels >= 0)
    losses = -log_probabilities(logits)[labels[rows], rows]
    return float(losses.sum() / max(len(rows), 1))


def log_probabilities(logits: Floats) -> NDArray[np.float64]:
    shifted = (logits - logits.max(axis=0)).astype(np.float64)
    shifted -= np.log(np.exp(shifted).sum(axis=0))
    return np.asarray(shifted)
