"""Writing tasks as the folders that `--task-dir` reads."""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from pathlib import Path

from probing_data.errors import InputError
from probing_data.files import writing
from probing_data.rows import Cells, format_rows, rows_of
from probing_data.tables.labels import label_type_of
from probing_data.task import SPLITS, InputType, LabelType, Task

_COLUMNS = {
    InputType.WORD: ("word",),
    InputType.TWO_WORDS: ("word1", "word2"),
    InputType.WORD_IN_SENTENCE: ("sentence", "index"),
    InputType.TWO_WORDS_IN_SENTENCE: ("sentence", "index", "head"),
    InputType.SENTENCE: ("sentence",),
}
_PUBLISHED = (InputType.WORD, InputType.TWO_WORDS, InputType.WORD_IN_SENTENCE)


def task_files(tasks: Iterable[Task]) -> Iterator[tuple[Path, bytes]]:
    """Each file's path inside the folder, and its content."""
    for task in tasks:
        heading = _heading(task)
        for name, rows in zip(SPLITS, rows_of(task), strict=True):
            yield Path(task.id, f"{name}.txt"), format_rows([*heading, *rows]).encode()


def write_tasks(tasks: Iterable[Task], folder: Path) -> None:
    """One folder a task. If one file would change, or cannot be written, none is written."""
    files = dict(task_files(tasks))
    try:
        for name, content in files.items():
            if (folder / name).exists() and (folder / name).read_bytes() != content:
                raise InputError(
                    f"{folder.name}/{name.as_posix()} exists and holds other rows. "
                    "Choose a new folder, or delete that task first."
                )
        with ExitStack() as drafts:  # a task with a split missing would pass for a whole one
            for name, content in files.items():
                (folder / name).parent.mkdir(parents=True, exist_ok=True)
                draft = drafts.enter_context(writing(folder / name))
                draft.write(content)
                draft.flush()
    except OSError as error:
        raise InputError(f"Cannot write the tasks to {folder.name}: {error.strerror}.") from error


def _heading(task: Task) -> list[Cells]:
    """A header, unless the rows are in a published format and show their own types."""
    columns = _COLUMNS[task.input_type]
    if task.label_type == LabelType.NUMBER:
        return [(*columns, "numeric_label")]
    if label_type_of(set().union(*(split.labels for split in task.splits))) != LabelType.CLASS:
        return [(*columns, "class_label")]
    return [] if task.input_type in _PUBLISHED else [(*columns, "label")]
