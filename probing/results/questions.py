"""What a task asks, and what its classes mean where their names do not say."""

from collections.abc import Sequence

from probing.schema import TaskRecord
from probing_data.catalogue import task_kind
from probing_data.task import InputType, LabelType

INPUTS = {
    InputType.WORD: "the word",
    InputType.TWO_WORDS: "the pair of words",
    InputType.WORD_IN_SENTENCE: "the word in its sentence",
    InputType.TWO_WORDS_IN_SENTENCE: "the pair of words in its sentence",
    InputType.SENTENCE: "the sentence",
    InputType.VECTOR: "the row",
}
# The published tasks number these classes.
PUBLISHED_CLASSES = {
    "word-length": "Class 1 is up to 4 characters, 2 is 5 to 8, 3 is 9 to 12, 4 is 13 to 16, "
    "5 is 17 to 20, and 6 is over 20.",
    "pseudoword": "Class 1 is a real word, and 0 an invented one.",
}
NONE = "The class None holds words that lack this feature. It is a real answer, not a missing one."


def question(task: TaskRecord) -> str:
    """An own task may have a known id and ask something else, so only its form is described."""
    if not task.is_private and (known := task_kind(task.id).question):
        return known
    label = "number" if task.label_type == LabelType.NUMBER else f"of {task.classes} classes"
    return f"Which {label} does {INPUTS[task.input_type]} have?"


def class_notes(task: str, suite: str | None, labels: Sequence[str]) -> list[str]:
    """For the `labels` of the task whose id is `task`. Others' labels are not ours to explain."""
    notes = [NONE] if suite in ("published", "contextual") and "None" in labels else []
    if suite == "published" and task in PUBLISHED_CLASSES:
        notes.append(PUBLISHED_CLASSES[task])
    if task == "word-length" and suite == "bundled":
        notes.append("A class is a range of lengths, in characters.")
    return notes
