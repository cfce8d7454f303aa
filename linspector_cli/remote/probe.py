"""Uploading what a probe needs, and having the server do it."""

import io
import json
import tempfile
import zipfile
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import Any

from linspector_cli.remote.server import Server
from linspector_cli.remote.sifting import sift
from probing.exports.command import names_of
from probing.file_names import local_path
from probing.hub_policy import hub_name
from probing.pipeline.checkpoints import unused_checkpoints
from probing.report import Report
from probing.schema import FINAL
from probing.sources.hub.names import NAME, looks_like_path
from probing.sources.io.files import is_litter
from probing.sources.io.training_run import ALL, checkpoints_in, is_training_state
from probing.spec import RunSpec
from probing_data import BuiltTasks, Columns, InputError, read_own_tasks, require_tasks, write_tasks
from probing_data.errors import not_found
from probing_data.example import EXAMPLE_VECTORS
from probing_data.inputs import data_files
from probing_data.progress import Progress

COLUMNS = Columns.options()


def probe_on_server(
    url: str, spec: RunSpec, progress: Progress, with_probes: bool
) -> tuple[Report, str, dict[str, bytes]]:
    """The report, the link to its page, and `with_probes` the probes' files by name."""
    model, checkpoints = spec.model, spec.checkpoints
    is_name = hub_name(model) != model or (NAME.fullmatch(model) and not looks_like_path(model))
    if not (is_name or Path(model).exists()):
        raise InputError(not_found(model))
    server = Server(url)
    with ExitStack() as cleanup:
        sender = _Sender(server, cleanup, progress)
        suite = {"language": spec.language, "suite": spec.suite, "tasks": spec.tasks}
        choice: dict[str, Any] = {**suite, "seed": spec.seed}
        names = names_of([model, *checkpoints, *spec.task_dirs])
        if spec.task_dirs:
            # Read here first, so that a fault is named before anything large is sent.
            own = read_own_tasks(list(map(Path, spec.task_dirs)), columns=spec, seed=spec.seed)
            choice |= _tasks_request(spec, own, names, sender)
        elif error := server.run({"kind": "prepare", **suite}, progress)[1]["error"]:
            raise InputError(error)  # before anybody uploads gigabytes
        request = {
            "kind": "probe",
            **_model_request(model, checkpoints, spec.member, names, sender, choice),
        }
        run, content = server.run(spec.for_a_server() | request | choice, progress)
    report = _with_details(content, server, run)
    if spec.task_dirs and _all_built(own):  # the server saw only what was built
        report = replace(report, how_read=tuple(own.notes))
    if not spec.member and _checkpoints_beside(None, Path(model)):  # the server saw none
        unused = unused_checkpoints(checkpoints_in(Path(model)), checkpoints)
        report = replace(report, notices=(*unused, *report.notices))
    return report, f"{server.url}/runs/{run}/", _probe_files(server, run) if with_probes else {}


def _probe_files(server: Server, run: str) -> dict[str, bytes]:
    with zipfile.ZipFile(io.BytesIO(server.call("GET", f"/runs/{run}/artifact").content)) as packed:
        return {Path(name).name: packed.read(name) for name in packed.namelist()}


def _tasks_request(
    spec: RunSpec, own: BuiltTasks, names: Mapping[Path, str], sender: "_Sender"
) -> dict[str, Any]:
    """Sends tables as they are. A treebank or lexicon is far larger than the tasks made of it."""
    columns = {each.name: value for each, value in spec.changed().items() if each in COLUMNS}
    given = {names[path]: path for path in map(local_path, spec.task_dirs) if path}
    tasks = require_tasks(own)
    if _all_built(own) and not columns:
        write_tasks(tasks, folder := sender.scratch / "tasks")
        files = {name: path for path, name in data_files([folder]).items()}
    else:
        files = {
            f"{top}/{name}" if place.is_dir() else top: path
            for top, place in given.items()
            for path, name in data_files([place]).items()
        }
    uploads = [sender.send(path, filename=name, role="data") for name, path in files.items()]
    return {"task_uploads": uploads, "task_names": list(given), **columns}


def _all_built(own: BuiltTasks) -> bool:
    """Whether no task is from a table, which would have a line of its own."""
    return all(task.how_read == tuple(own.notes) for task in own.tasks)


def _model_request(
    model: str,
    checkpoints: Sequence[str],
    member: str | None,
    names: Mapping[Path, str],
    sender: "_Sender",
    choice: dict[str, Any],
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
    elif top:
        left_out = [] if ALL in saved else _checkpoints_beside(member, top)
        sent = {"uploads": [sender.send_model(top, names[top], "model", choice, left_out)]}
    return {
        "model": sent,
        "checkpoints": [
            sender.send_model(path, names.get(path, path.name), "part", choice) for path in files
        ],
        "saved_checkpoints": saved or None,
        "revisions": revisions,
    }


def _checkpoints_beside(member: str | None, folder: Path) -> list[Path]:
    """Those in the folder, at any depth, but for the one that is chosen as the model."""
    found = [path for each in folder.glob("**/") for path in checkpoints_in(each).values()]
    configs = [path.parent for path in folder.rglob("config.json")]
    if not member and all(config in found for config in configs):
        return []  # the model may be one of them
    return [path for path in found if path.name not in Path(member or "").parts]


def _with_details(content: dict[str, Any], server: Server, run: str) -> Report:
    scored = {score["task"] for score in content["scores"] if score["checkpoint"] == FINAL}
    details = {
        task["id"]: server.call("GET", f"/runs/{run}/details/task-{number}").json()
        for number, task in enumerate(content["tasks"])
        if task["id"] in scored
    }
    return Report.from_dict(content | {"details": details}, "The server's answer")


class _Sender:
    """Uploads files, and takes back those that no run has used when `cleanup` closes."""

    def __init__(self, server: Server, cleanup: ExitStack, progress: Progress) -> None:
        self.server, self.cleanup, self.progress = server, cleanup, progress
        self.scratch = Path(cleanup.enter_context(tempfile.TemporaryDirectory()))

    def send_model(
        self,
        path: Path,
        name: str,
        role: str,
        choice: dict[str, Any],
        left_out: Sequence[Path] = (),
    ) -> str:
        packed, about = self.scratch / "packed", {"filename": name, "role": role}
        try:
            if path.is_dir():
                self.progress(f"Packing {name}", 0)
                return self.send(_zip(path, packed, left_out), **about)
            if sift(path, packed, choice, self.server, self.progress):
                return self.send(packed, **about, sifted_for=json.dumps(choice))
            return self.send(path, **about)
        except OSError as error:
            raise InputError(f"Could not read {name}: {error.strerror}.") from error

    def send(self, path: Path, **metadata: str) -> str:
        upload = self.server.upload(path, self.progress, **metadata)
        self.cleanup.callback(self.server.try_once, "DELETE", f"/uploads/{upload}")
        return upload


def _zip(folder: Path, out: Path, left_out: Sequence[Path]) -> Path:
    """Without hidden files, and without what only a trainer needs."""
    with zipfile.ZipFile(out, "w", strict_timestamps=False) as archive:
        for path in sorted(filter(Path.is_file, folder.rglob("*"))):
            parts = path.relative_to(folder).parts
            unneeded = any(map(is_litter, parts)) or is_training_state(path.name)
            if not (unneeded or any(map(path.is_relative_to, left_out))):
                archive.write(path, "/".join(parts))
    return out
