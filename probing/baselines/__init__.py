"""What can be scored on a task without knowing what its words mean."""

import csv
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from probing.arrays import Flags, Indices
from probing.examples import NumberedTask, number_words
from probing.probes import converged
from probing.probes.linear import accuracy_on
from probing_data.task import Task, word_of

PRECOMPUTED = Path(__file__).with_name("precomputed.tsv")  # by scripts/make_baselines.py
CHECKSUM_DIGITS = 16
RANDOM_DIMENSIONS = 300


class TaskBaselines(NamedTuple):
    """The accuracies that depend on the task alone."""

    random_vectors: float
    spelling: float


def majority_answer(task: NumberedTask) -> int:
    return int(np.bincount(task.train.labels).argmax())


def vocabulary_answers(task: NumberedTask, found: Flags) -> Indices:
    """For each test row, the commonest label of the training rows that are as known as it is."""
    places = 2 ** np.arange(len(task.train.targets))
    counts = np.zeros((2 * places[-1], len(task.classes)))
    np.add.at(counts, (places @ found[task.train.targets], task.train.labels), 1)
    answers = np.where(counts.any(axis=1), counts.argmax(axis=1), majority_answer(task))
    return answers.take(places @ found[task.test.targets])


def task_baselines(task: Task) -> TaskBaselines:
    return precomputed().get(task.checksum[:CHECKSUM_DIGITS]) or compute_baselines(task)


@cache
def precomputed() -> dict[str, TaskBaselines]:
    with PRECOMPUTED.open(encoding="utf-8") as file:
        return {
            row["checksum"]: TaskBaselines(float(row["random_vectors"]), float(row["spelling"]))
            for row in csv.DictReader(file, delimiter="\t")
        }


def compute_baselines(task: Task) -> TaskBaselines:
    from probing.baselines.spelling import spelling_accuracy  # SciPy is slow to import

    words, numbered = number_words(task)
    vectors = np.random.default_rng(0).standard_normal((len(words), RANDOM_DIMENSIONS), np.float32)
    return TaskBaselines(
        accuracy_on(numbered.test, converged.fit(vectors, numbered, 0), vectors),
        spelling_accuracy(list(map(word_of, words)), numbered),
    )
