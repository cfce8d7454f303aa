"""Writing tasks as the folders that `--task-dir` reads."""

from collections.abc import Iterable
from contextlib import ExitStack
from pathlib import Path

from probing_data.errors import InputError
from probing_data.files import writing
from probing_data.rows import format_rows, rows_of
from probing_data.task import SPLITS, Task


def write_tasks(tasks: Iterable[Task], folder: Path) -> None:
    """One folder a task. If one file would change, or cannot be written, none is written."""
    files = {
        Path(task.id, f"{name}.txt"): format_rows(rows).encode()
        for task in tasks
        for name, rows in zip(SPLITS, rows_of(task), strict=True)
    }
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
