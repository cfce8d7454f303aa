"""A model and own tasks as the fields of a request, with their files uploaded."""

import tempfile
from collections.abc import Mapping, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any

from linspector_cli.remote.sending import Sender
from probing.file_names import local_path
from probing.hub_policy import hub_name
from probing.sources import open_source
from probing.sources.hub.names import NAME, looks_like_path
from probing.sources.io.archive import is_archive
from probing.sources.io.files import File
from probing.sources.io.training_run import ALL, checkpoints_in
from probing.sources.static.word_list import WordList
from probing.spec import Options, RunSpec
from probing_data import BuiltTasks, Columns, InputError, require_tasks, write_tasks
from probing_data.errors import not_found
from probing_data.example import EXAMPLE_VECTORS
from probing_data.inputs import data_files

COLUMNS = Columns.options()


def check_exists(model: str) -> None:
    is_name = hub_name(model) != model or (NAME.fullmatch(model) and not looks_like_path(model))
    if not (is_name or Path(model).exists()):
        raise InputError(not_found(model))


def tasks_request(
    spec: RunSpec, own: BuiltTasks, names: Mapping[Path, str], sender: Sender
) -> dict[str, Any]:
    """Sends tables as they are. A treebank or lexicon is far larger than the tasks made of it."""
    columns = {each.name: value for each, value in spec.changed().items() if each in COLUMNS}
    given = {names[path]: path for path in map(local_path, spec.task_dirs) if path}
    tasks = require_tasks(own)
    if all_built(own) and not columns:
        write_tasks(tasks, folder := Path(tempfile.mkdtemp(dir=sender.scratch), "tasks"))
        files = {name: path for path, name in data_files([folder]).items()}
    else:
        files = {
            f"{top}/{name}" if place.is_dir() else top: path
            for top, place in given.items()
            for path, name in data_files([place]).items()
        }
    uploads = [sender.send(path, filename=name, role="data") for name, path in files.items()]
    return {"task_uploads": uploads, "task_names": list(given), **columns}


def all_built(own: BuiltTasks) -> bool:
    """Whether no task is from a table, which would have a line of its own."""
    return all(task.how_read == tuple(own.notes) for task in own.tasks)


def model_request(
    model: str,
    checkpoints: Sequence[str],
    member: str | None,
    names: Mapping[Path, str],
    sender: Sender,
    choice: dict[str, Any] | None,
) -> dict[str, Any]:
    """Sends the model and its checkpoints, under the names that the repeat command needs."""
    top = local_path(model) if Path(model).exists() else None
    files, saved, revisions = [], [], []
    for checkpoint in checkpoints:
        path = local_path(checkpoint)
        if path and path.exists():
            files.append(path)
        elif path and top and top in path.parents:  # in the model's archive
            saved.append(path.relative_to(top).as_posix())
        elif checkpoint == ALL:
            saved.append(ALL)
        elif top:
            raise InputError(not_found(checkpoint))
        else:
            revisions.append(checkpoint)
    sent: dict[str, Any] = {"hub": model}
    if top == EXAMPLE_VECTORS:
        sent = {"example": True}
    elif top and (words := word_list_beside(top)):
        parts = {names[top]: top, str(Path(names[top]).with_name(words.name)): words}
        sent = {
            "uploads": [sender.send_model(path, name, "part", None) for name, path in parts.items()]
        }
    elif top:
        left_out = [] if ALL in saved else checkpoints_beside(member, top)
        sent = {"uploads": [sender.send_model(top, names[top], "model", choice, left_out)]}
    return {
        "model": sent,
        "checkpoints": [
            sender.send_model(path, names.get(path, path.name), "part", choice) for path in files
        ],
        "saved_checkpoints": saved or None,
        "revisions": revisions,
    }


def word_list_beside(path: Path) -> Path | None:
    """That of a matrix, which a local run would find there."""
    if path.is_dir() or (path.suffix != ".npz" and is_archive(File(path))):
        return None
    with ExitStack() as cleanup, suppress(InputError):  # the server says what is wrong
        words = getattr(open_source(path, Options(), cleanup), "words", None)
        if isinstance(words, WordList) and (found := words.file.path):
            return found if found.parent == path.parent else None
    return None


def checkpoints_beside(member: str | None, folder: Path) -> list[Path]:
    """Those in the folder, at any depth, but for the one that is chosen as the model."""
    found = [path for each in folder.glob("**/") for path in checkpoints_in(each).values()]
    configs = [path.parent for path in folder.rglob("config.json")]
    if not member and all(config in found for config in configs):
        return []  # the model may be one of them
    return [path for path in found if path.name not in Path(member or "").parts]
