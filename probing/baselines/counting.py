"""Baselines that only count training labels. Each gives classes × test rows, as a probe does."""

import numpy as np

from probing.arrays import Flags, Floats, Indices
from probing.probes.examples import EncodedTask


def majority(task: EncodedTask) -> Floats:
    return np.repeat(_prior(task), len(task.test), axis=1)


def vocabulary(task: EncodedTask, found: Flags) -> Floats:
    """The labels of the training rows whose words are known and unknown as the test row's are."""
    places = 2 ** np.arange(len(task.train.targets))
    train, test = (places @ found[split.targets] for split in (task.train, task.test))
    shares = _label_shares(task, train[None], 2 * places[-1])[:, test]
    return np.where(shares.any(axis=0), shares, _prior(task))


def word_lookup(task: EncodedTask, words: int) -> Floats:
    """The labels that a word has in training, in either place of a pair. `task` is over words."""
    shares = _label_shares(task, task.train.targets, words)[:, task.test.targets].sum(axis=1)
    # The commoner label settles a tie, and answers for a new word.
    return np.asarray(shares + 1e-5 * _prior(task))


def _prior(task: EncodedTask) -> Floats:
    return _label_shares(task, np.zeros((1, len(task.train)), np.intp), 1)


def _label_shares(task: EncodedTask, keys: Indices, count: int) -> Floats:
    """Classes × keys. Each training row has a key in each row of `keys`."""
    cells = (task.train.labels * count + keys).ravel()
    counts = np.bincount(cells, minlength=len(task.classes) * count).reshape(-1, count)
    return np.asarray(counts / np.maximum(counts.sum(axis=0), 1), np.float32)
