"""The `paper` protocol: the training recipe of LINSPECTOR WEB (2019), on the raw vectors."""

import math

import numpy as np

from probing.arrays import Floats
from probing.probes.examples import EncodedTask
from probing.probes.linear import Probe, features_of

BATCH = 16
MAX_EPOCHS = 20
PATIENCE = 5
CLIP = 0.5
# PyTorch's defaults for Adam.
LEARNING_RATE, BETA_1, BETA_2, EPSILON = 1e-3, 0.9, 0.999, 1e-8


def fit(vectors: Floats, task: EncodedTask, seed: int) -> Probe:
    generator = np.random.default_rng(seed)
    features, dev = features_of(vectors, task.train), features_of(vectors, task.dev)
    bound = 1 / math.sqrt(features.shape[1])  # as torch.nn.Linear starts
    features = np.hstack([features, np.ones((len(features), 1), dtype=np.float32)])  # the bias
    wanted = np.eye(len(task.classes), dtype=np.float32)[task.train.labels]
    start = generator.uniform(-bound, bound, (len(task.classes), features.shape[1]))
    adam = Adam(start.astype(np.float32))

    probes: list[Probe] = []
    accuracies: list[float] = []
    for epoch in range(1, MAX_EPOCHS + 1):
        order = generator.permutation(len(features))
        adam.train(features[order], wanted[order])
        probes.append(Probe(adam.weights[:, :-1].copy(), adam.weights[:, -1].copy(), epochs=epoch))
        accuracies.append(float(np.mean(probes[-1].logits(dev).argmax(0) == task.dev.labels)))
        if epoch - 1 - np.argmax(accuracies) >= PATIENCE:
            break
    return probes[np.argmax(accuracies)]


class Adam:
    """Adam on a linear layer. A step is so small that its cost is the number of NumPy calls."""

    def __init__(self, weights: Floats) -> None:
        self.weights = weights
        # The two moments without their factors (1 - beta), which are folded into scalars below.
        self.mean, self.square = np.zeros_like(weights), np.zeros_like(weights)
        self.steps = 0

    def train(self, features: Floats, wanted: Floats) -> None:
        """One pass over the rows, in their order."""
        weights, mean, square = self.weights, self.mean, self.square
        for start in range(0, len(features), BATCH):
            batch = features[start : start + BATCH]
            error = weights.dot(batch.T)
            error -= np.maximum.reduce(error)
            np.exp(error, out=error)
            error /= np.add.reduce(error)
            error -= wanted[start : start + BATCH].T
            error /= len(batch)
            gradient = error.dot(batch)
            np.minimum(gradient, CLIP, out=gradient)
            np.maximum(gradient, -CLIP, out=gradient)

            self.steps += 1
            mean *= BETA_1
            mean += gradient
            gradient *= gradient
            square *= BETA_2
            square += gradient
            root = math.sqrt((1 - BETA_2) / (1 - BETA_2**self.steps))
            step = np.sqrt(square, out=gradient)
            step += EPSILON / root
            np.divide(mean, step, out=step)
            step *= LEARNING_RATE * (1 - BETA_1) / (1 - BETA_1**self.steps) / root
            weights -= step
