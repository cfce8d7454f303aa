"""The training loop. It never sees the test rows."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from probing.arrays import Indices
from probing.textcnn.batch import PackedBatch
from probing.textcnn.layout import EMBEDDING, shapes
from probing.textcnn.network import TextCnn, Weights
from probing.textcnn.settings import Settings
from probing.textcnn.vocabulary import UNKNOWN
from probing.training.adam import LazyAdam
from probing.training.gradients import Dropout, cross_entropy, gradients
from probing_data.progress import Progress

BATCH_ROWS = 50
MIN_STEPS = 20  # an epoch; a small corpus gets smaller batches
LEARNING_RATE = 0.002
EMBEDDING_STD = 0.05
WORD_DROPOUT = 0.1  # which also teaches the model its unknown word
EMBEDDING_DROPOUT = 0.3
FEATURE_DROPOUT = 0.5
AVERAGING = 0.6  # the share of the earlier epochs in the weights that are scored and kept


class EncodedRows(NamedTuple):
    sentences: Sequence[Indices]
    labels: Indices


@dataclass(frozen=True)
class Epoch:
    epoch: int  # from 1
    loss: float  # on the training rows, with dropout
    held_out_loss: float
    held_out_accuracy: float

    @property
    def rank(self) -> tuple[float, float]:
        return self.held_out_accuracy, -self.held_out_loss


def initial_weights(
    words: int, labels: int, settings: Settings, rng: np.random.Generator
) -> Weights:
    """Draw from `rng` the weights for `words` ids and `labels` classes, sized by `settings`."""
    weights = {}
    for name, shape in shapes(words, settings.dimensions, settings.kernels, labels).items():
        std = EMBEDDING_STD if name == EMBEDDING else math.prod(shape[:-1]) ** -0.5
        # A bias starts at zero, but takes its draws too: a seed's model depends on their order.
        drawn = rng.standard_normal(shape, dtype=np.float32)
        weights[name] = drawn * (std if len(shape) > 1 else 0)
    return weights


def fit(
    model: TextCnn,
    train: EncodedRows,
    held_out: EncodedRows,
    settings: Settings,
    rng: np.random.Generator,
    progress: Progress,
    on_epoch: Callable[[Epoch], None],
) -> tuple[TextCnn, Epoch, list[Epoch]]:
    """Train `model` on `train`, and return the best model, its epoch and all epochs.

    The best is chosen on `held_out`, and `settings` says when to stop. `rng` shuffles the rows and
    draws the dropout. `progress` is called for each batch, and `on_epoch` after each epoch.
    """
    adam = LazyAdam(model.weights, LEARNING_RATE)
    dropout = Dropout(rng, EMBEDDING_DROPOUT, FEATURE_DROPOUT)
    count = len(train.labels)
    steps = min(count, max(MIN_STEPS, math.ceil(count / BATCH_ROWS)))
    curve: list[Epoch] = []
    for number in range(1, settings.epochs + 1):
        total = 0.0
        for step, rows in enumerate(np.array_split(rng.permutation(count), steps)):
            progress(f"Training: epoch {number}", (number - 1 + step / steps) / settings.epochs)
            batch = PackedBatch([train.sentences[row] for row in rows.tolist()])
            batch.ids[rng.random(len(batch.ids)) < WORD_DROPOUT] = UNKNOWN
            loss, words, batch_gradients = gradients(
                adam.weights, batch, train.labels[rows], dropout
            )
            adam.step(words, batch_gradients)
            total += loss * len(rows)

        earlier = AVERAGING if curve else 0
        averaged = {
            name: earlier * model.weights[name] + (1 - earlier) * weight
            for name, weight in adam.weights.items()
        }
        model = replace(model, weights=averaged)
        logits = model.logits(held_out.sentences)
        accuracy = float(np.mean(logits.argmax(axis=1) == held_out.labels))
        curve.append(
            Epoch(number, total / count, cross_entropy(logits, held_out.labels)[0], accuracy)
        )
        on_epoch(curve[-1])
        best = max(curve, key=lambda epoch: epoch.rank)
        if best is curve[-1]:
            kept = model
        if number - best.epoch >= settings.patience:
            break
    return kept, best, curve
