"""Users' own tasks: three split files, a table that we split, or a source to build from."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from unicodedata import normalize

from probing_data.build import build_from
from probing_data.building.own_splits import SPLIT_IN_NAME
from probing_data.bulk import in_bulk
from probing_data.catalogue import in_task_order
from probing_data.errors import InputError
from probing_data.inputs import read_inputs
from probing_data.own.splitting import make_splits
from probing_data.rows import make_task
from probing_data.tables import Columns, Examples, Table, read_examples
from probing_data.task import OWN, SPLITS, BuiltTasks, Task


@in_bulk()
def read_own_tasks(
    paths: Sequence[Path | Table],
    *,
    columns: Columns | None = None,
    seed: int = 0,
    contextual: bool = False,
    keep_splits: bool | None = None,
) -> BuiltTasks:
    """The tasks in these files and folders.

    `contextual` and `keep_splits` are as for `build_tasks`.
    """
    inputs = read_inputs([path for path in paths if not isinstance(path, Table)], columns)
    built = build_from(inputs, seed, contextual, keep_splits=keep_splits)
    tasks = {task.id: replace(task, how_read=tuple(built.notes)) for task in built.tasks}
    in_memory = [(table.name, [table]) for table in paths if isinstance(table, Table)]
    preview = None
    for name, tables in [*_by_task(inputs.tables), *in_memory]:
        read = read_examples(tables, columns or Columns())
        preview = preview or read[0].layout.preview()
        task = _make_task(" ".join(normalize("NFC", name).split()), read, seed)
        if tasks.setdefault(task.id, task) is not task:
            raise InputError(f"Two tasks are called '{task.id}'. Rename one's file or folder.")
    skipped = {task: why for task, why in built.skipped.items() if task not in tasks}
    ordered = [tasks[task] for task in in_task_order(tasks)]
    return BuiltTasks(ordered, skipped, built.notes, preview)


def _by_task(tables: Mapping[Path, Table]) -> list[tuple[str, list[Table]]]:
    """Each task's name and tables. Files whose names differ only in the split are one task."""
    groups: dict[tuple[Path, str], list[tuple[str | None, Path]]] = {}
    for path in tables:
        if marks := list(SPLIT_IN_NAME.finditer(path.stem)):
            start, end = marks[-1].span()
            rest = (path.stem[:start].rstrip("-_. ") + path.stem[end:]).strip("-_. ")
            groups.setdefault((path.parent, rest), []).append((marks[-1].lastgroup, path))
        else:
            groups[path, path.stem] = [(None, path)]
    tasks = []
    for (folder, name), files in groups.items():
        if len(files) == 1:
            tasks.append((files[0][1].stem, [tables[files[0][1]]]))
            continue
        for split in SPLITS:
            count = sum(mark == split for mark, _ in files)
            if count > 1 or (not count and split != "dev"):
                raise InputError(
                    f"Found {', '.join(tables[path].name for _, path in files)}, with "
                    f"{'more than one' if count else 'no'} {split} file. A task is files named "
                    "train, test and perhaps dev, or one table that we split."
                )
        paths = dict(files)
        tasks.append((name or folder.name, [tables[paths[s]] for s in SPLITS if s in paths]))
    return tasks


def _make_task(name: str, read: list[Examples], seed: int) -> Task:
    splits, notes = make_splits(read, seed)
    task = make_task(name, OWN, splits, read[0].input_type)
    if all("group" in each.cells for each in read):
        group_of = {
            row: g for each in read for row, g in zip(each.rows(), each.cells["group"], strict=True)
        }
        train, dev, test = (
            replace(split, groups=[group_of[row] for row in rows])
            for split, rows in zip(task.splits, splits, strict=True)
        )
        task = replace(task, train=train, dev=dev, test=test)
    return replace(
        task, label_type=read[0].label_type, how_read=tuple(map(Examples.describe, read, notes))
    )
