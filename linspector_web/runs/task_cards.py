"""What a result page says of each of its tasks."""

from collections.abc import Iterable, Sequence
from typing import Any

from linspector_web.runs.page import public
from probing.results.questions import class_notes, question
from probing.schema import TaskRecord
from probing_data.catalogue import task_kind
from probing_data.task import InputType

SHOWN_CLASSES = 8
MARKS = {
    InputType.WORD_IN_SENTENCE: "The word is in [brackets].",
    InputType.TWO_WORDS_IN_SENTENCE: "The word is in [brackets], and its head in {braces}.",
}
# Only a suite's task has labels and an example in its record.
PUBLIC_TASK = public(
    "id", "name", "suite", "checksum", "input_type", "label_type", "rows", "labels", "example"
)


def task_cards(tasks: Iterable[TaskRecord]) -> list[dict[str, Any]]:
    return list(map(_card, tasks))


def known_task_card(task: str, suite: str, labels: Sequence[str]) -> dict[str, Any]:
    """From the catalogue, for the task of a suite whose id is `task`."""
    kind = task_kind(task)
    shown = len(labels) if len(labels) <= SHOWN_CLASSES + 1 else SHOWN_CLASSES
    return {
        "name": kind.name,
        "question": kind.question,
        "illustration": "; ".join(kind.examples),  # for a result that holds no example
        "labels": labels[:shown],
        "more_labels": labels[shown:],
        "notes": class_notes(task, suite, labels),
    }


def _card(task: TaskRecord) -> dict[str, Any]:
    if task.is_private:
        return {"name": task.name, "question": question(task), "is_private": True}
    marks = MARKS.get(task.input_type, "") if task.example else ""
    own = {"name": task.name, "question": f"{question(task)} {marks}", "example": task.example}
    return known_task_card(task.id, task.suite, task.labels) | own
