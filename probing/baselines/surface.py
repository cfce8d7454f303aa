"""What a sentence gives away without being read: its words, its length, and places in it."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import chain, count
from typing import cast

import numpy as np
from scipy.sparse import csr_array, eye_array, hstack

from probing.baselines.sparse import commonest
from probing.probes.examples import EncodedTask
from probing_data.corpus.words import words_in
from probing_data.task import InSentence, Task

MOST_FEATURES = 200_000
MOST_STEPS = 64


def bag_of_words(sentences: Sequence[str], trained: int) -> csr_array:
    """Sentences × whether each word, and each two in a row, occurs. Training's come first."""
    numbers: defaultdict[str, int] = defaultdict(count().__next__)
    split = [words_in(sentence.lower()) for sentence in sentences]
    words = np.fromiter(map(numbers.__getitem__, chain.from_iterable(split)), np.int64)
    rows = np.repeat(np.arange(len(split)), list(map(len, split)))
    # A sentence's first word follows its start, which has the number after all words.
    before = np.where(np.diff(rows, prepend=-1), len(numbers), np.roll(words, 1))
    pairs, pair_at = np.unique(before * len(numbers) + words, return_inverse=True)
    cells = np.tile(rows, 2), np.concatenate([words, len(numbers) + pair_at])
    shape = len(split), len(numbers) + len(pairs)
    present = csr_array((np.ones(len(cells[0]), np.bool_), cells), shape).astype(np.float32)
    return commonest(present, trained, MOST_FEATURES)


def lengths(sentences: Sequence[str]) -> csr_array:
    return _steps([len(words_in(each)) for each in sentences], list(map(len, sentences)))


def words_and_places(task: Task, over_words: EncodedTask) -> csr_array:
    """For each row of all splits: which words it has, where they stand, and in how long a sentence.

    That is all that a transformer's embeddings hold.
    """
    first, last = (
        cast(list[InSentence], [t for split in task.splits for t in split.columns[at]])
        for at in (0, -1)
    )
    sizes = np.array([target.sentence.count(" ") for target in first])
    here, there = (np.array([target.position for target in each]) for each in (first, last))
    words = np.hstack([split.targets for split in over_words.splits])
    one_hot = eye_array(int(words.max()) + 1, dtype=np.float32, format="csr")
    blocks = [_steps(sizes, here, sizes - here, there - here), *(one_hot[each] for each in words)]
    return csr_array(hstack(blocks))


def _steps(*quantities: Sequence[int] | np.ndarray) -> csr_array:
    """Whether each value is above each of many levels, so that a line can follow any curve."""
    steps = []
    for values in map(np.asarray, quantities):
        levels = np.unique(np.quantile(values, np.linspace(0, 1, MOST_STEPS), method="lower"))
        steps.append(values[:, None] > levels)
    return cast(csr_array, csr_array(np.hstack(steps), dtype=np.float32))
