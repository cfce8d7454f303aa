"""The loss of a batch, and the backward pass."""

from dataclasses import dataclass

import numpy as np

from probing.arrays import Floats, Indices
from probing.textcnn.batch import PackedBatch
from probing.textcnn.layout import DEPTHS, EMBEDDING, OUTPUT, POOLED_SETS, WINDOWS, set_name
from probing.textcnn.network import Weights, classify, convolve


@dataclass(frozen=True)
class Dropout:
    rng: np.random.Generator
    embedding_rate: float
    feature_rate: float

    def mask(self, shape: tuple[int, ...], rate: float) -> Floats:
        kept = self.rng.random(shape, dtype=np.float32) >= rate
        return kept * np.float32(1 / (1 - rate))


def cross_entropy(logits: Floats, labels: Indices) -> tuple[float, Floats]:
    """Return the mean loss of `logits` against `labels`, and its gradient."""
    shifted = logits - logits.max(axis=1, keepdims=True)
    log_probabilities = shifted - np.log(np.exp(shifted).sum(axis=1, keepdims=True))
    gold = np.arange(len(labels)), labels
    grad = np.exp(log_probabilities)
    grad[gold] -= 1
    return -float(log_probabilities[gold].mean()), grad / len(labels)


def gradients(
    weights: Weights, batch: PackedBatch, labels: Indices, dropout: Dropout
) -> tuple[float, Indices, Weights]:
    """Return the loss of `batch` against `labels`, its distinct words, and the gradients.

    There is a gradient for each of `weights`; the embedding's has only the rows of those words.
    `dropout` masks the embedding and the pooled features.
    """
    words, rows = np.unique(batch.ids, return_inverse=True)
    vectors = weights[EMBEDDING][words]
    kept_vectors = dropout.mask(vectors.shape, dropout.embedding_rate)
    sets = convolve(weights, batch, vectors * kept_vectors, rows)
    maxima = [batch.maxima(sets[name].activations) for name in POOLED_SETS]
    features = np.hstack(maxima)
    kept_features = dropout.mask(features.shape, dropout.feature_rate)
    features *= kept_features
    loss, grad_logits = cross_entropy(classify(weights, features), labels)

    grads = {
        f"{OUTPUT}.weight": features.T @ grad_logits,
        f"{OUTPUT}.bias": grad_logits.sum(axis=0),
    }
    grad_features = (grad_logits @ weights[f"{OUTPUT}.weight"].T) * kept_features
    grad_vectors = np.zeros_like(vectors)
    for window, top, highest, grad_highest in zip(
        WINDOWS, POOLED_SETS, maxima, np.hsplit(grad_features, len(WINDOWS)), strict=True
    ):
        grad = grad_highest[batch.sentences]
        grad *= sets[top].activations == highest[batch.sentences]
        for name in (set_name(depth, window) for depth in reversed(DEPTHS)):
            inputs, windows, activations = sets[name]
            weight = weights[f"{name}.weight"]
            grad *= activations > 0
            grad_parts = (windows.T @ grad).reshape(len(inputs), -1)
            grads[f"{name}.bias"] = grad.sum(axis=0)
            grads[f"{name}.weight"] = (inputs.T @ grad_parts).reshape(weight.shape)
            grad = grad_parts @ weight.reshape(len(weight), -1).T
        grad_vectors += grad
    return loss, words, {**grads, EMBEDDING: grad_vectors * kept_vectors}
