"""Writing tasks as the folders that `--task-dir` reads."""

from collections.abc import Iterable
from pathlib import Path

from probing_data.errors import InputError
from probing_data.rows import format_rows, rows_of
from probing_data.task import SPLITS, Task


def write_tasks(tasks: Iterable[Task], folder: Path) -> None:
    """One folder a task. If that would change a file that exists, nothing is written."""
    files = {
        Path(task.id, f"{name}.txt"): format_rows(rows_of(split)).encode()
        for task in tasks
        for name, split in zip(SPLITS, task.splits, strict=True)
    }
    try:
        for name, content in files.items():
            if (folder / name).exists() and (folder / name).read_bytes() != content:
                raise InputError(
                    f"{folder.name}/{name.as_posix()} exists and holds other rows. "
                    "Choose a new folder, or delete that task first."
                )
        for name, content in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content)
    except OSError as error:
        raise InputError(f"Cannot write the tasks to {folder.name}: {error.strerror}.") from error
