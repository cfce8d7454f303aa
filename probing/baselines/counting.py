"""Baselines that only average training labels. Each gives its outputs as a probe does."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from probing.arrays import Flags, Floats, Indices
from probing.probes.examples import EncodedTask


def majority(task: EncodedTask) -> Floats:
    """For numbers, their mean."""
    return _by_key(
        task, np.zeros((1, len(task.train)), np.intp), np.zeros((1, len(task.test)), np.intp)
    )


def vocabulary(task: EncodedTask, found: Flags) -> Floats:
    """The labels of the training rows whose words are known and unknown as the test row's are."""
    places = 2 ** np.arange(len(task.train.targets))
    train, test = (places @ found[split.targets] for split in (task.train, task.test))
    return _by_key(task, train[None], test[None])


def word_lookup(task: EncodedTask) -> Floats:
    """The labels that a word has in training, in either place of a pair. `task` is over words."""
    return _look_up(task, task.train.targets, task.test.targets)


def vector_lookup(task: EncodedTask, vectors: Floats) -> Floats | None:
    """The labels that the very same vector has in training. None if no test vector is there."""
    _, keys = np.unique([hash(row.tobytes()) for row in vectors], return_inverse=True)
    train, test = keys[task.train.targets], keys[task.test.targets]
    return _look_up(task, train, test) if np.isin(test, train).any() else None


def _look_up(task: EncodedTask, train: Indices, test: Indices) -> Floats:
    outputs = _by_key(task, train, test)
    outputs += 1e-5 * majority(task)[:, :1]  # the commoner label settles a tie
    return outputs


def _by_key(task: EncodedTask, train: Indices, test: Indices) -> Floats:
    """The mean label of each of a test row's keys, averaged. With no known key, that of all rows.

    `train` and `test` are keys × rows.
    """
    keys, places = np.unique(test, return_inverse=True)
    places = places.reshape(test.shape)
    # Only the test rows' keys are counted. The place after them takes all others.
    trained = np.where(np.isin(train, keys), np.searchsorted(keys, train), len(keys))
    rows = np.bincount(trained.ravel(), minlength=len(keys) + 1)
    means = _label_sums(task, trained, len(rows))
    means /= np.maximum(rows, 1)
    known, averaged = (rows[places] > 0).sum(axis=0), means[:, places[0]]
    for each in places[1:]:
        averaged += means[:, each]
    averaged /= np.maximum(known, 1)
    averaged[:, known == 0] = _label_sums(task, np.zeros_like(train[:1]), 1) / len(task.train)
    return np.asarray(averaged)


def _label_sums(task: EncodedTask, keys: Indices, count: int) -> NDArray[Any]:
    """For each of `count` keys, how often it has each class, or else the sum of its numbers."""
    labels = np.tile(task.train.labels, len(keys))
    if not task.has_classes:
        return np.bincount(keys.ravel(), labels, count)[None]
    cells = labels * count + keys.ravel()
    return np.bincount(cells, np.ones(len(cells)), len(task.classes) * count).reshape(-1, count)
