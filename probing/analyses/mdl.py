"""Minimum description length by the online code (Voita and Titov, 2020)."""

import math
from dataclasses import replace
from itertools import pairwise

import numpy as np

from probing.arrays import Floats, Indices
from probing.probes.examples import EncodedTask, Examples
from probing.probes.linear import features_of, log_probabilities
from probing.probes.trainer import Trainer
from probing.schema import DescriptionLength, Score

SHARES = (0.001, 0.002, 0.004, 0.008, 0.016, 0.032, 0.0625, 0.125, 0.25, 0.5, 1)


def measure(score: Score, vectors: Floats, task: EncodedTask, trainer: Trainer) -> Score:
    if not task.has_classes:
        return score
    order = np.random.default_rng(trainer.seed).permutation(len(task.train))
    ends = sorted({max(1, int(share * len(order))) for share in SHARES})
    uniform = math.log2(len(task.classes))
    bits, curve = ends[0] * uniform, []
    for sent, end in pairwise(ends):
        costs = _costs(vectors, task, order[:sent], order[sent:end], trainer)
        bits += float(costs.sum())
        curve.append((sent, float(costs.mean())))
    # Knowing how common each label is takes no vectors, so the entropy is the fairer measure.
    counts = np.bincount(task.train.labels)
    entropy = float(-counts @ np.log2(counts / len(order)))
    of_uniform, of_entropy = (len(order) * uniform / bits, entropy / bits) if bits else (1.0, 1.0)
    return replace(score, mdl=DescriptionLength(bits / 1000, of_uniform, tuple(curve), of_entropy))


def _costs(
    vectors: Floats, task: EncodedTask, sent: Indices, block: Indices, trainer: Trainer
) -> Floats:
    """Return the bits for each label of `block`, under a probe fitted to the rows `sent`."""
    present = np.unique(task.train.labels[sent])
    position = np.full(len(task.classes) + 1, -1)  # the last is for -1 itself
    position[present] = np.arange(len(present))

    def part(examples: Examples, rows: Indices | slice) -> Examples:
        return Examples(examples.targets[:, rows], position[examples.labels[rows]], None)

    classes = [task.classes[label] for label in present]
    train, dev, coded = part(task.train, sent), part(task.dev, slice(None)), part(task.train, block)
    probe = trainer.fit(vectors, replace(task, classes=classes, train=train, dev=dev))
    probabilities = np.exp(log_probabilities(probe.logits(features_of(vectors, coded))))
    of_gold = np.where(coded.labels >= 0, probabilities[coded.labels, np.arange(len(block))], 0)
    # Laplace's rule, so that a class that has not occurred yet has a code too.
    costs: Floats = -np.log2((len(sent) * of_gold + 1) / (len(sent) + len(task.classes)))
    return costs
