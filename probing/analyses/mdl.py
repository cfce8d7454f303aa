"""Minimum description length by the online code (Voita and Titov, 2020)."""

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from probing.arrays import Floats, Indices
from probing.probes.examples import EncodedTask, Examples
from probing.probes.linear import Probe, features_of, log_probabilities
from probing.probes.trainer import Trainer
from probing.schema import DescriptionLength, Score

SHARES = (0.001, 0.002, 0.004, 0.008, 0.016, 0.032, 0.0625, 0.125, 0.25, 0.5, 1)


def measure(
    scores: list[Score], layers: Sequence[Floats], task: EncodedTask, trainer: Trainer
) -> list[Score]:
    if not task.has_classes:
        return scores
    order = np.random.default_rng(trainer.seed).permutation(len(task.train))
    ends = sorted({max(1, int(share * len(order))) for share in SHARES})
    by_block = [
        _costs(layers, task, order[:sent], order[sent:end], trainer) for sent, end in pairwise(ends)
    ]
    return [
        replace(score, mdl=_length(task, ends, [costs[number] for costs in by_block]))
        for number, score in enumerate(scores)
    ]


def _length(task: EncodedTask, ends: list[int], costs: list[Floats]) -> DescriptionLength:
    """The first block is sent in the uniform code, and `costs` has the bits of the others."""
    rows, uniform = len(task.train), math.log2(len(task.classes))
    bits = ends[0] * uniform + sum(float(block.sum()) for block in costs)
    curve = tuple((sent, float(block.mean())) for sent, block in zip(ends[:-1], costs, strict=True))
    # Knowing how common each label is takes no vectors, so the entropy is the fairer measure.
    counts = np.bincount(task.train.labels)
    entropy = float(-counts @ np.log2(counts / rows))
    of_uniform, of_entropy = (rows * uniform / bits, entropy / bits) if bits else (1.0, 1.0)
    return DescriptionLength(bits / 1000, of_uniform, curve, of_entropy)


def _costs(
    layers: Sequence[Floats], task: EncodedTask, sent: Indices, block: Indices, trainer: Trainer
) -> list[Floats]:
    """For each layer, the bits for each label of `block`, under a probe of the rows `sent`."""
    present = np.unique(task.train.labels[sent])
    position = np.full(len(task.classes) + 1, -1)  # the last is for -1 itself
    position[present] = np.arange(len(present))

    def part(examples: Examples, rows: Indices | slice) -> Examples:
        return Examples(examples.targets[:, rows], position[examples.labels[rows]], None)

    classes = [task.classes[label] for label in present]
    train, dev, coded = part(task.train, sent), part(task.dev, slice(None)), part(task.train, block)

    def costs(probe: Probe, vectors: Floats) -> Floats:
        probabilities = np.exp(log_probabilities(probe.logits(features_of(vectors, coded))))
        of_gold = np.where(coded.labels >= 0, probabilities[coded.labels, np.arange(len(block))], 0)
        # Laplace's rule, so that a class that has not occurred yet has a code too.
        bits: Floats = -np.log2((len(sent) * of_gold + 1) / (len(sent) + len(task.classes)))
        return bits

    probes = trainer.fit_all(layers, replace(task, classes=classes, train=train, dev=dev))
    return list(map(costs, probes, layers))
