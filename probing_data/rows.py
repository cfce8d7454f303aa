"""The published row format: `word⇥label`, `word⇥word⇥label` or `sentence⇥index⇥label`."""

import hashlib
from collections.abc import Iterable, Sequence
from operator import itemgetter
from typing import Any, TypeAlias

from probing_data.task import InputType, InSentence, Split, Task, WholeSentence

Cells: TypeAlias = tuple[str, ...]
"""One row. The label comes last."""


def make_task(
    task: str, suite: str, splits: Iterable[Sequence[Cells]], input_type: InputType
) -> Task:
    """A task from the rows of its train, dev and test splits."""
    splits, width = list(splits), len(input_type.roles) + 1
    columns = ([list(map(itemgetter(at), rows)) for at in range(width)] for rows in splits)
    return _task(task, suite, map(format_rows, splits), columns, input_type)


def format_rows(rows: Iterable[Cells]) -> str:
    return "\n".join([*map("\t".join, rows), ""])


def rows_of(task: Task) -> list[list[Cells]]:
    """The rows of each split."""
    splits = []
    for split in task.splits:
        columns: Sequence[Any] = split.columns
        if task.in_context:
            positions = ([str(target.position) for target in column] for column in columns)
            columns = [[target.sentence for target in columns[0]], *positions]
        elif task.input_type == InputType.SENTENCE:
            columns = [[target.text for target in columns[0]]]
        splits.append(list(zip(*columns, split.labels, strict=True)))
    return splits


def parse_task(task: str, suite: str, texts: Sequence[str], input_type: InputType) -> Task:
    """A task from the text of its train, dev and test splits, which must be well-formed."""
    width = len(input_type.roles) + 1
    # No CSV reader: quotes, `None` and `nan` are ordinary text here.
    cells = (text.strip("\n").replace("\n", "\t").split("\t") for text in texts)
    columns = ([each[at::width] for at in range(width)] for each in cells)
    return _task(task, suite, texts, columns, input_type)


def _task(
    task: str,
    suite: str,
    texts: Iterable[str],
    columns: Iterable[list[list[str]]],
    input_type: InputType,
) -> Task:
    train, dev, test = (_split(each, input_type) for each in columns)
    checksum = hashlib.sha256("\0".join(texts).encode()).hexdigest()
    return Task(task, suite, train, dev, test, checksum, input_type)


def _split(cells: list[list[str]], input_type: InputType) -> Split:
    *columns, labels = cells
    if input_type.in_context:
        sentences, *positions = columns
        targets = (list(map(InSentence, sentences, map(int, each))) for each in positions)
        return Split(tuple(targets), labels)
    if input_type == InputType.SENTENCE:
        return Split((list(map(WholeSentence, columns[0])),), labels)
    return Split(tuple(columns), labels)
