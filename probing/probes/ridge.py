"""The probe for numbers: ridge regression on standardised features, with a tuned strength."""

import numpy as np

from probing.arrays import Floats
from probing.probes.examples import EncodedTask
from probing.probes.linear import Probe, features_of
from probing.probes.standardising import standardise
from probing.probes.whitening import whiten

L2_PATH = (1e3, 1e2, 10.0, 1.0, 0.1, 0.01, 1e-3, 1e-4, 1e-5)


def fit(vectors: Floats, task: EncodedTask, seed: int) -> Probe:
    """Minimises the mean squared error + l2 · |weights|². The seed plays no part."""
    rows, mean = len(task.train), task.train.labels.mean()
    features = whiten(standardise(features_of(vectors, task.train), np.arange(rows)))
    # The whitened features are uncorrelated, so each weight has a formula, at every strength.
    shares = features.shares.astype(float)
    variances = np.einsum("r,rf,rf->f", shares, features.table, features.table)
    sums = np.bincount(features.rows, task.train.labels - mean)
    scale = np.abs(sums).max() or 1  # labels may be of a size that float32 cannot hold
    covariances = ((sums / scale).astype(np.float32) @ features.table).astype(float) * scale / rows
    weights = features.raw_weights(covariances / (variances + np.array(L2_PATH)[:, None]))

    predictions = weights @ (features_of(vectors, task.dev) - features.centre).T + mean
    best = int(((predictions - task.dev.labels) ** 2).mean(axis=1).argmin())
    # In float64, since a label such as a year has a mean that dwarfs its spread.
    return Probe(weights[best, None], np.array([mean]), features.centre, l2=L2_PATH[best])
