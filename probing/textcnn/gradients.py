"""The loss of a batch, and the backward pass."""

from dataclasses import dataclass

import numpy as np

from probing.arrays import Floats, Indices
from probing.textcnn.batch import Batch
from probing.textcnn.layout import DEPTHS, EMBEDDING, OUTPUT, POOLED_SETS, WINDOWS, set_name
from probing.textcnn.network import Weights, classify, convolve


@dataclass(frozen=True)
class Dropout:
    chance: np.random.Generator
    of_embedding: float
    of_features: float

    def mask(self, shape: tuple[int, ...], rate: float) -> Floats:
        kept = self.chance.random(shape, dtype=np.float32) >= rate
        return kept * np.float32(1 / (1 - rate))


def cross_entropy(logits: Floats, labels: Indices) -> tuple[float, Floats]:
    """The mean loss, and its gradient."""
    shifted = logits - logits.max(axis=1, keepdims=True)
    logs = shifted - np.log(np.exp(shifted).sum(axis=1, keepdims=True))
    right = np.arange(len(labels)), labels
    slopes = np.exp(logs)
    slopes[right] -= 1
    return -float(logs[right].mean()), slopes / len(labels)


def gradients(
    weights: Weights, batch: Batch, labels: Indices, dropout: Dropout
) -> tuple[float, Indices, Weights]:
    """The loss, the batch's distinct words, and the gradients: the embedding's for those words."""
    words, rows = np.unique(batch.ids, return_inverse=True)
    vectors = weights[EMBEDDING][words]
    kept_vectors = dropout.mask(vectors.shape, dropout.of_embedding)
    sets = convolve(weights, batch, vectors * kept_vectors, rows)
    maxima = [batch.maxima(sets[name].activations) for name in POOLED_SETS]
    features = np.hstack(maxima)
    kept_features = dropout.mask(features.shape, dropout.of_features)
    features *= kept_features
    loss, of_logits = cross_entropy(classify(weights, features), labels)

    found = {f"{OUTPUT}.weight": features.T @ of_logits, f"{OUTPUT}.bias": of_logits.sum(axis=0)}
    of_features = (of_logits @ weights[f"{OUTPUT}.weight"].T) * kept_features
    of_vectors = np.zeros_like(vectors)
    for window, top, highest, of_highest in zip(
        WINDOWS, POOLED_SETS, maxima, np.hsplit(of_features, len(WINDOWS)), strict=True
    ):
        slopes = of_highest[batch.sentences]
        slopes *= sets[top].activations == highest[batch.sentences]
        for name in (set_name(depth, window) for depth in reversed(DEPTHS)):
            inputs, windows, activations = sets[name]
            weight = weights[f"{name}.weight"]
            slopes *= activations > 0
            of_parts = (windows.T @ slopes).reshape(len(inputs), -1)
            found[f"{name}.bias"] = slopes.sum(axis=0)
            found[f"{name}.weight"] = (inputs.T @ of_parts).reshape(weight.shape)
            slopes = of_parts @ weight.reshape(len(weight), -1).T
        of_vectors += slopes
    return loss, words, {**found, EMBEDDING: of_vectors * kept_vectors}
