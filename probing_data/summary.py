"""What a task holds, for a preview or the task browser."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, islice

from probing_data.catalogue import task_kind
from probing_data.tables.labels import as_number
from probing_data.task import SPLITS, InputType, LabelType, Task, quoted_row

EXAMPLES = 6
CONTEXT_WORDS = 6  # on each side of a word that is quoted in its sentence


@dataclass(frozen=True)
class Example:
    text: str  # a word, two words, or a sentence with its word in [brackets] and a head in {braces}
    label: str


@dataclass(frozen=True)
class Numbers:
    """Of the labels of all splits."""

    least: float
    median: float
    greatest: float


@dataclass(frozen=True)
class TaskSummary:
    id: str
    name: str
    question: str
    in_context: bool
    input_type: InputType
    rows: dict[str, int]  # by split
    classes: dict[str, int]  # rows by label over all splits, the commonest first; none for numbers
    numbers: Numbers | None
    examples: tuple[Example, ...]


def summarise(task: Task) -> TaskSummary:
    kind = task_kind(task.id)
    rows = {name: len(split.labels) for name, split in zip(SPLITS, task.splits, strict=True)}
    labels = list(chain.from_iterable(split.labels for split in task.splits))
    if task.label_type == LabelType.NUMBER:
        classes, numbers, shown = {}, _numbers(labels), _over_the_range(task.train.labels)
    else:
        classes, numbers = dict(Counter(labels).most_common()), None
        shown = _of_each_class(task.train.labels)
    examples = tuple(
        Example(
            quoted_row([each[row] for each in task.train.columns], ", "), task.train.labels[row]
        )
        for row in shown
    )
    return TaskSummary(
        task.id,
        kind.name,
        kind.question,
        task.in_context,
        task.input_type,
        rows,
        classes,
        numbers,
        examples,
    )


def example_of(task: Task) -> tuple[str, str] | None:
    """A training row's text and label. One of the class None would show nothing of the task."""
    if task.input_type == InputType.VECTOR:
        return None
    labels = task.train.labels
    row = next((row for row, label in enumerate(labels) if label != "None"), 0)
    return quoted_row([each[row] for each in task.train.columns], ", ", CONTEXT_WORDS), labels[row]


def _numbers(labels: Sequence[str]) -> Numbers:
    values = sorted(map(_value, labels))
    middle = (values[(len(values) - 1) // 2] + values[len(values) // 2]) / 2
    return Numbers(values[0], middle, values[-1])


def _value(label: str) -> float:
    return as_number(label) or 0.0  # the reader has refused any label that is no number


def _over_the_range(labels: Sequence[str]) -> list[int]:
    """Rows with different numbers, from the least to the greatest."""
    row_of = {_value(label): row for row, label in enumerate(labels)}
    values = sorted(row_of)
    places = {round(step * (len(values) - 1) / (EXAMPLES - 1)) for step in range(EXAMPLES)}
    return [row_of[values[place]] for place in sorted(places)]


def _of_each_class(labels: Sequence[str]) -> list[int]:
    """Rows of as many different classes as there are."""
    turns = []
    for label in islice(dict.fromkeys(labels), EXAMPLES):
        rows = (row for row, each in enumerate(labels) if each == label)
        turns += list(enumerate(islice(rows, EXAMPLES)))
    return [row for _, row in sorted(turns)[:EXAMPLES]]
