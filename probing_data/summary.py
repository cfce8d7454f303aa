"""What a task holds, for a preview or the task browser."""

from collections import Counter
from dataclasses import dataclass

from probing_data.catalogue import task_kind
from probing_data.task import SPLITS, Task, quoted

EXAMPLES = 6


@dataclass(frozen=True)
class Example:
    text: str  # a word, two words, or a sentence with its word in [brackets]
    label: str


@dataclass(frozen=True)
class TaskSummary:
    id: str
    name: str
    question: str
    in_context: bool
    rows: dict[str, int]  # by split
    classes: dict[str, int]  # rows by label over all splits, the commonest first
    examples: tuple[Example, ...]


def summarise(task: Task) -> TaskSummary:
    kind = task_kind(task.id)
    rows = {name: len(split.labels) for name, split in zip(SPLITS, task.splits, strict=True)}
    classes = Counter(label for split in task.splits for label in split.labels)
    return TaskSummary(
        task.id,
        kind.name,
        kind.question,
        task.in_context,
        rows,
        dict(classes.most_common()),
        _examples(task),
    )


def _examples(task: Task) -> tuple[Example, ...]:
    """Training rows, of as many different classes as there are."""
    seen = Counter[str]()
    turns = []
    for row, label in enumerate(task.train.labels):
        seen[label] += 1
        if seen[label] <= EXAMPLES:
            turns.append((seen[label], row, label))
    return tuple(
        Example(", ".join(quoted(column[row]) for column in task.train.columns), label)
        for _, row, label in sorted(turns)[:EXAMPLES]
    )
