"""The published row format: `word⇥label`, `word⇥word⇥label` or `sentence⇥index⇥label`."""

import hashlib
from collections.abc import Iterable, Sequence
from typing import Any, TypeAlias

from probing_data.task import InSentence, Split, Task

Cells: TypeAlias = tuple[str, ...]
"""One row. The label comes last."""


def make_task(
    task: str, suite: str, splits: Iterable[Iterable[Cells]], *, in_context: bool = False
) -> Task:
    """A task from the rows of its train, dev and test splits."""
    return parse_task(task, suite, [format_rows(rows) for rows in splits], in_context=in_context)


def format_rows(rows: Iterable[Cells]) -> str:
    return "\n".join([*map("\t".join, rows), ""])


def rows_of(split: Split) -> list[Cells]:
    rows: list[Any] = list(zip(*split.columns, split.labels, strict=True))
    if rows and isinstance(rows[0][0], InSentence):
        return [(sentence, str(position), label) for (sentence, position), label in rows]
    return rows


def parse_task(task: str, suite: str, texts: Sequence[str], *, in_context: bool) -> Task:
    """A task from the text of its train, dev and test splits, which must be well-formed."""
    train, dev, test = (_parse_split(text, in_context) for text in texts)
    checksum = hashlib.sha256("\0".join(texts).encode()).hexdigest()
    return Task(task, suite, train, dev, test, checksum)


def _parse_split(text: str, in_context: bool) -> Split:
    # No CSV reader: quotes, `None` and `nan` are ordinary text here.
    text = text.strip("\n")
    width = text.partition("\n")[0].count("\t") + 1
    cells = text.replace("\n", "\t").split("\t")
    *columns, labels = (cells[column::width] for column in range(width))
    if in_context:
        sentences, positions = columns
        return Split((list(map(InSentence, sentences, map(int, positions))),), labels)
    return Split(tuple(columns), labels)
