"""The training loop. It never sees the test rows."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from probing.arrays import Indices
from probing.textcnn.adam import Adam
from probing.textcnn.batch import Batch
from probing.textcnn.gradients import Dropout, cross_entropy, gradients
from probing.textcnn.layout import EMBEDDING, shapes
from probing.textcnn.network import TextCnn, Weights
from probing.textcnn.settings import Settings
from probing.textcnn.vocabulary import UNKNOWN
from probing_data.progress import Progress

BATCH_ROWS = 50
MIN_STEPS = 20  # an epoch; a small corpus gets smaller batches
LEARNING_RATE = 0.002
EMBEDDING_SPREAD = 0.05
WORD_DROPOUT = 0.1  # which also teaches the model its unknown word
EMBEDDING_DROPOUT = 0.3
FEATURE_DROPOUT = 0.5
AVERAGING = 0.6  # the share of the earlier epochs in the weights that are scored and kept


class Rows(NamedTuple):
    sentences: Sequence[Indices]
    labels: Indices


@dataclass(frozen=True)
class Epoch:
    epoch: int  # from 1
    loss: float  # on the training rows, with dropout
    held_out_loss: float
    held_out_accuracy: float

    @property
    def merit(self) -> tuple[float, float]:
        return self.held_out_accuracy, -self.held_out_loss


def initial_weights(
    words: int, labels: int, settings: Settings, chance: np.random.Generator
) -> Weights:
    weights = {}
    for name, shape in shapes(words, settings.dimensions, settings.kernels, labels).items():
        spread = EMBEDDING_SPREAD if name == EMBEDDING else math.prod(shape[:-1]) ** -0.5
        weights[name] = chance.standard_normal(shape, dtype=np.float32) * spread * (len(shape) > 1)
    return weights


def fit(
    model: TextCnn,
    train: Rows,
    held_out: Rows,
    settings: Settings,
    chance: np.random.Generator,
    progress: Progress,
    on_epoch: Callable[[Epoch], None],
) -> tuple[TextCnn, Epoch, list[Epoch]]:
    """The model of the best epoch on the held-out rows, that epoch, and all epochs."""
    adam = Adam(model.weights, LEARNING_RATE)
    dropout = Dropout(chance, EMBEDDING_DROPOUT, FEATURE_DROPOUT)
    count = len(train.labels)
    steps = min(count, max(MIN_STEPS, math.ceil(count / BATCH_ROWS)))
    curve: list[Epoch] = []
    for number in range(1, settings.epochs + 1):
        total = 0.0
        for step, rows in enumerate(np.array_split(chance.permutation(count), steps)):
            progress(f"Training: epoch {number}", (number - 1 + step / steps) / settings.epochs)
            batch = Batch([train.sentences[row] for row in rows.tolist()])
            batch.ids[chance.random(len(batch.ids)) < WORD_DROPOUT] = UNKNOWN
            loss, words, slopes = gradients(adam.weights, batch, train.labels[rows], dropout)
            adam.step(words, slopes)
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
        best = max(curve, key=lambda epoch: epoch.merit)
        if best is curve[-1]:
            kept = model
        if number - best.epoch >= settings.patience:
            break
    return kept, best, curve
