"""Built tasks on disk. One that is missing, damaged or cannot be written is just built again."""

from contextlib import suppress
from pathlib import Path

from probing_data.rows import format_rows, parse_task, rows_of
from probing_data.task import InputType, Task


def keep(task: Task, folder: Path) -> Task:
    texts = map(format_rows, rows_of(task))
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
        (folder / task.id).write_bytes("\0".join([task.checksum, *texts]).encode())
    return task


def kept(task: str, suite: str, folder: Path, input_type: InputType) -> Task | None:
    with suppress(OSError, ValueError):
        checksum, *texts = (folder / task).read_bytes().decode().split("\0")
        if (found := parse_task(task, suite, texts, input_type)).checksum == checksum:
            return found
    return None
