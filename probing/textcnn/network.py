"""The forward pass."""

import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

import numpy as np
from scipy.sparse import csr_array

from probing.arrays import Floats, Indices
from probing.textcnn.batch import PackedBatch, batches
from probing.textcnn.layout import DEPTHS, EMBEDDING, OUTPUT, POOLED_SETS, WINDOWS, set_name
from probing.textcnn.vocabulary import Vocabulary

Weights: TypeAlias = dict[str, Floats]


class Convolved(NamedTuple):
    inputs: Floats
    windows: csr_array
    activations: Floats  # tokens × kernels, after ReLU


def convolve(
    weights: Weights, batch: PackedBatch, vectors: Floats, rows: Indices
) -> dict[str, Convolved]:
    """Run the convolutions in `weights` over `batch`, whose token t is `vectors[rows[t]]`."""
    sets = {}
    for window in WINDOWS:
        inputs, row_of_token = vectors, rows
        for name in (set_name(depth, window) for depth in DEPTHS):
            weight = weights[f"{name}.weight"]
            parts = inputs @ weight.reshape(len(weight), -1)
            windows = batch.windows(window, row_of_token, len(inputs))
            sums = windows @ parts.reshape(-1, weight.shape[2])
            sums += weights[f"{name}.bias"]
            sets[name] = Convolved(inputs, windows, np.maximum(sums, 0, out=sums))
            inputs, row_of_token = sums, np.arange(len(rows))
    return sets


def classify(weights: Weights, features: Floats) -> Floats:
    """Return the logits of the output layer in `weights` for the max-pooled `features`."""
    return features @ weights[f"{OUTPUT}.weight"] + weights[f"{OUTPUT}.bias"]


class Origin(NamedTuple):
    """What is needed to find, in the corpus, the rows that a model was not trained on."""

    checksum: str  # of the corpus
    seed: int
    test_is_given: bool


@dataclass(frozen=True)
class TextCnn:
    vocabulary: Vocabulary
    labels: list[str]
    weights: Weights
    origin: Origin | None = None

    def activations(self, batch: PackedBatch) -> dict[str, Floats]:
        """Return each kernel set's activations on `batch`, as tokens × kernels."""
        words, rows = np.unique(batch.ids, return_inverse=True)
        sets = convolve(self.weights, batch, self.weights[EMBEDDING][words], rows)
        return {name: each.activations for name, each in sets.items()}

    def features(self, sentences: Iterable[Indices]) -> Floats:
        """Return what the output layer reads for each of `sentences`, given as word ids."""
        found = []
        for _, batch in batches(sentences):
            sets = self.activations(batch)
            found.append(np.hstack([batch.maxima(sets[name]) for name in POOLED_SETS]))
        return np.vstack(found)

    def logits(self, sentences: Iterable[Indices]) -> Floats:
        return classify(self.weights, self.features(sentences))

    def predict(self, sentences: Sequence[str]) -> list[str]:
        """Return the likeliest label for each of `sentences`."""
        logits = self.logits(map(self.vocabulary.ids, sentences))
        return [self.labels[best] for best in logits.argmax(axis=1)]

    @property
    def fingerprint(self) -> str:
        digest = hashlib.sha256("\n".join([*self.vocabulary.words, *self.labels]).encode())
        for name in sorted(self.weights):
            digest.update(self.weights[name].tobytes())
        return digest.hexdigest()
