"""Tasks as numbers: each row points at its targets' vectors and has a class."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count

import numpy as np

from probing.arrays import Indices
from probing_data.task import InSentence, Split, Target, Task


@dataclass(frozen=True)
class Examples:
    targets: Indices  # columns × rows: positions in the run's list of targets
    labels: Indices  # positions in the task's classes; -1 for a label that training lacks
    sentences: Indices | None  # in context: equal for rows of one sentence, across the splits

    def __len__(self) -> int:
        return len(self.labels)


@dataclass(frozen=True)
class NumberedTask:
    task: Task
    classes: list[str]
    train: Examples
    dev: Examples
    test: Examples


def number_tasks(tasks: Sequence[Task]) -> tuple[list[Target], list[NumberedTask]]:
    """The distinct targets of all tasks, so that each is extracted once, and the tasks."""
    targets: defaultdict[Target, int] = defaultdict(count().__next__)
    sentences: defaultdict[str, int] = defaultdict(count().__next__)

    def examples(split: Split, classes: dict[str, int]) -> Examples:
        first = split.columns[0]
        return Examples(
            np.array([list(map(targets.__getitem__, column)) for column in split.columns]),
            np.array([classes.get(label, -1) for label in split.labels]),
            np.array([sentences[target[0]] for target in first])
            if isinstance(first[0], InSentence)
            else None,
        )

    numbered = []
    for task in tasks:
        classes = {label: number for number, label in enumerate(sorted(set(task.train.labels)))}
        train, dev, test = (examples(split, classes) for split in task.splits)
        numbered.append(NumberedTask(task, list(classes), train, dev, test))
    return list(targets), numbered
