"""Tasks as numbers: each row points at its targets' vectors and has a class."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import count

import numpy as np
from numpy.typing import NDArray

from probing.arrays import Flags, Indices, Labels
from probing_data.tables.labels import as_number
from probing_data.task import InputType, LabelType, Split, Target, Task, word_of


@dataclass(frozen=True)
class Examples:
    targets: Indices  # columns × rows: positions in the run's list of targets
    labels: (
        Labels  # numbers, or positions in the task's classes with -1 for one that training lacks
    )
    groups: Indices | None  # equal for rows of one sentence, or of one group of the user's

    def __len__(self) -> int:
        return len(self.labels)


@dataclass(frozen=True)
class EncodedTask:
    task: Task
    classes: list[str]  # none for numbers
    train: Examples
    dev: Examples
    test: Examples

    @property
    def splits(self) -> tuple[Examples, Examples, Examples]:
        return self.train, self.dev, self.test

    @property
    def has_classes(self) -> bool:
        return self.task.label_type == LabelType.CLASS

    @property
    def perfect_outputs(self) -> NDArray[np.float64]:
        """What a perfect probe gives for the training rows: classes × rows, or 1 × rows."""
        labels = self.train.labels
        return np.eye(len(self.classes))[:, labels] if self.has_classes else labels[None]

    def over_rows(self, columns: int = 1) -> "EncodedTask":
        """The task with targets of its own for each row: through the splits, column by column."""
        ends = np.cumsum([len(split) for split in self.splits])
        numbers = np.split(np.arange(columns * ends[-1]).reshape(columns, -1), ends[:-1], axis=1)
        splits = (replace(old, targets=new) for old, new in zip(self.splits, numbers, strict=True))
        return EncodedTask(self.task, self.classes, *splits)

    @cached_property
    def gold(self) -> tuple[list[str], Indices]:
        """The classes, then the test labels that training lacks; and each test row's position."""
        labels = self.task.test.labels
        names = self.classes + sorted(set(labels).difference(self.classes))
        position = {name: number for number, name in enumerate(names)}
        return names, np.array([position[label] for label in labels])

    @cached_property
    def new_words(self) -> Flags:
        """The test rows none of whose words occurs in training."""
        trained = set().union(*words_of(self.task.train, self.task))
        return np.array(
            list(map(trained.isdisjoint, zip(*words_of(self.task.test, self.task), strict=True)))
        )


def words_of(split: Split, task: Task) -> list[Sequence[Target]]:
    """The split's columns, without their sentences."""
    if task.in_context:
        return [list(map(word_of, column)) for column in split.columns]
    return list(split.columns)


def encode_tasks(tasks: Sequence[Task]) -> tuple[list[Target], list[EncodedTask]]:
    """The distinct targets of all tasks, so that each is extracted once, and the tasks."""
    targets: defaultdict[Target, int] = defaultdict(count().__next__)
    groups: defaultdict[str, int] = defaultdict(count().__next__)

    def examples(split: Split, task: Task, classes: dict[str, int]) -> Examples:
        is_class = task.label_type == LabelType.CLASS
        in_sentences = (target[0] for target in split.columns[0]) if task.in_context else ()
        grouped_by = list(split.groups or in_sentences)
        return Examples(
            np.array([list(map(targets.__getitem__, column)) for column in split.columns]),
            np.array(
                [classes.get(each, -1) if is_class else as_number(each) for each in split.labels]
            ),
            np.array(list(map(groups.__getitem__, grouped_by))) if grouped_by else None,
        )

    encoded = []
    for task in tasks:
        labels = sorted(set(task.train.labels)) if task.label_type == LabelType.CLASS else []
        classes = {label: number for number, label in enumerate(labels)}
        train, dev, test = (examples(split, task, classes) for split in task.splits)
        encoded.append(EncodedTask(task, labels, train, dev, test))
    return list(targets), encoded


def encode_words(task: Task) -> tuple[list[Target], EncodedTask]:
    """The task over its distinct words, as if it had no sentences. Training words come first."""
    train, dev, test = (Split(tuple(words_of(split, task)), split.labels) for split in task.splits)
    input_type = InputType.TWO_WORDS if task.input_type.spans == 2 else InputType.WORD
    over_words = replace(task, train=train, dev=dev, test=test, input_type=input_type)
    words, (encoded,) = encode_tasks([over_words])
    return words, encoded
