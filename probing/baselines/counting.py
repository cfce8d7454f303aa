"""Baselines that only average training labels. Each gives its outputs as a probe does."""

import numpy as np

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
    return np.asarray(outputs + 1e-5 * majority(task))  # the commoner label settles a tie


def _by_key(task: EncodedTask, train: Indices, test: Indices) -> Floats:
    """The mean label of each of a test row's keys, averaged. With no known key, that of all rows.

    `train` and `test` are keys × rows.
    """
    count, perfect = int(max(train.max(), test.max())) + 1, task.perfect_outputs
    rows = np.bincount(train.ravel(), minlength=count)
    sums = [np.bincount(train.ravel(), np.tile(each, len(train)), count) for each in perfect]
    means, known = np.array(sums) / np.maximum(rows, 1), (rows[test] > 0).sum(axis=0)
    averaged = means[:, test].sum(axis=1) / np.maximum(known, 1)
    return np.asarray(np.where(known, averaged, perfect.mean(axis=1, keepdims=True)))
