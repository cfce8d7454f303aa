"""The `paper` protocol: the training recipe of LINSPECTOR WEB (2019), on the raw vectors."""

import math

import numpy as np

from probing.adam import adam_step
from probing.arrays import Floats
from probing.probes.examples import EncodedTask
from probing.probes.linear import Probe, features_of

BATCH = 16
MAX_EPOCHS = 20
PATIENCE = 5
CLIP = 0.5
LEARNING_RATE = 1e-3  # PyTorch's default for Adam


def fit(vectors: Floats, task: EncodedTask, seed: int) -> Probe:
    """Train a probe on the `vectors` of `task`. `seed` draws its start and the rows' order."""
    rng = np.random.default_rng(seed)
    features, dev = features_of(vectors, task.train), features_of(vectors, task.dev)
    bound = 1 / math.sqrt(features.shape[1])  # as torch.nn.Linear starts
    features = np.hstack([features, np.ones((len(features), 1), dtype=np.float32)])  # the bias
    one_hot = np.eye(len(task.classes), dtype=np.float32)
    start = rng.uniform(-bound, bound, (len(task.classes), features.shape[1]))
    layer = _LinearLayer(start.astype(np.float32))

    probes: list[Probe] = []
    accuracies: list[float] = []
    for epoch in range(1, MAX_EPOCHS + 1):
        order = rng.permutation(len(features))
        layer.train(features[order], one_hot[task.train.labels[order]])
        weights, bias = layer.weights[:, :-1].copy(), layer.weights[:, -1].copy()
        probes.append(Probe(weights, bias, epochs=epoch))
        accuracies.append(float(np.mean(probes[-1].logits(dev).argmax(0) == task.dev.labels)))
        if epoch - 1 - np.argmax(accuracies) >= PATIENCE:
            break
    return probes[np.argmax(accuracies)]


class _LinearLayer:
    """A training step is so small that its cost is the number of NumPy calls."""

    def __init__(self, weights: Floats) -> None:
        self.weights = weights
        self.mean, self.square = np.zeros_like(weights), np.zeros_like(weights)
        self.steps = 0

    def train(self, features: Floats, one_hot: Floats) -> None:
        """Make one pass over `features` and their labels `one_hot`, in their order."""
        weights, mean, square = self.weights, self.mean, self.square
        for start in range(0, len(features), BATCH):
            batch = features[start : start + BATCH]
            error = weights.dot(batch.T)
            error -= np.maximum.reduce(error)
            np.exp(error, out=error)
            error /= np.add.reduce(error)
            error -= one_hot[start : start + BATCH].T
            error /= len(batch)
            gradient = error.dot(batch)
            np.minimum(gradient, CLIP, out=gradient)
            np.maximum(gradient, -CLIP, out=gradient)

            self.steps += 1
            adam_step(weights, mean, square, gradient, step=self.steps, rate=LEARNING_RATE)
