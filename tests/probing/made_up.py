"""Small tasks and vectors whose answers are known."""

from dataclasses import replace
from itertools import pairwise

import numpy as np

from probing.probes.examples import EncodedTask, encode_tasks
from probing_data import InputType, LabelType, Split, Task

SIZES = (300, 100, 100)


def numbered(labels, sizes=SIZES):
    """A task whose row i has vector i."""
    ends = np.cumsum([0, *sizes])
    splits = [
        Split(([f"w{row}" for row in range(a, b)],), [str(label) for label in labels[a:b]])
        for a, b in pairwise(ends)
    ]
    return encode_tasks([Task("made-up", "own", *splits, "", InputType.WORD)])[1][0]


def with_numbers(task):
    """The same task, with half of each class's position as its label."""
    splits = (replace(split, labels=split.labels * 0.5) for split in task.splits)
    return EncodedTask(replace(task.task, label_type=LabelType.NUMBER), [], *splits)


def blobs(dimensions=8, classes=3, seed=0):
    generator = np.random.default_rng(seed)
    labels = generator.integers(classes, size=sum(SIZES))
    centres = generator.normal(size=(classes, dimensions)) * 2 / dimensions**0.5
    return (centres[labels] + generator.normal(size=(len(labels), dimensions))).astype("f4"), labels


def write_task(folder, labels, word="w{}"):
    folder.mkdir(parents=True)
    rows = iter(f"{word.format(row)}\t{label}\n" for row, label in enumerate(labels))
    for split, size in zip(("train", "dev", "test"), SIZES, strict=True):
        (folder / f"{split}.txt").write_text("".join(next(rows) for _ in range(size)))
    return folder


def table_of(vectors, word="w{}"):
    return {word.format(row): vector for row, vector in enumerate(vectors)}


def write_vectors(path, table):
    lines = (f"{word} {' '.join(map(str, vector))}\n" for word, vector in table.items())
    path.write_text("".join(lines))
    return path


def like_states(rows, width, classes=4, signal=1.5, seed=0):
    """Vectors with a falling spectrum and a few huge dimensions, as a transformer's have."""
    generator = np.random.default_rng(seed)
    labels, factors = generator.integers(classes, size=rows), width // 8
    latent = generator.standard_normal((rows, factors), np.float32)
    latent += generator.normal(size=(classes, factors))[labels] * signal / factors**0.5
    mixing = generator.normal(size=(factors, width)) / np.arange(1, factors + 1)[:, None] ** 0.5
    vectors = latent @ mixing.astype("f4") + generator.standard_normal((rows, width), np.float32)
    vectors[:, :: width // 4] = 300 * vectors[:, :: width // 4] + 2000
    return vectors, labels
