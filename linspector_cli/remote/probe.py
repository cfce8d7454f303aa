"""Uploading what a probe needs, and having the server do it."""

import io
import zipfile
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import Any

from linspector_cli.remote.inputs import (
    all_built,
    check_exists,
    checkpoints_beside,
    model_request,
    tasks_request,
)
from linspector_cli.remote.sending import Sender
from linspector_cli.remote.server import Server
from probing.exports.command import names_of
from probing.pipeline.checkpoints import unused_checkpoints
from probing.report import Report
from probing.schema import FINAL
from probing.sources.io.training_run import checkpoints_in
from probing.spec import RunSpec
from probing_data import InputError, read_own_tasks
from probing_data.progress import Progress


def probe_on_server(
    url: str, spec: RunSpec, progress: Progress, with_probes: bool
) -> tuple[Report, str, dict[str, bytes]]:
    """The report, the link to its page, and `with_probes` the probes' files by name."""
    model, checkpoints = spec.model, spec.checkpoints
    check_exists(model)
    server = Server(url)
    with ExitStack() as cleanup:
        sender = Sender(server, cleanup, progress)
        suite = {"language": spec.language, "suite": spec.suite, "tasks": spec.tasks}
        choice: dict[str, Any] = {**suite, "seed": spec.seed}
        names = names_of([model, *checkpoints, *spec.task_dirs])
        if spec.task_dirs:
            # Read here first, so that a fault is named before anything large is sent.
            own = read_own_tasks(list(map(Path, spec.task_dirs)), columns=spec, seed=spec.seed)
            choice |= tasks_request(spec, own, names, sender)
        elif error := server.run({"kind": "prepare", **suite}, progress)[1]["error"]:
            raise InputError(error)  # before anybody uploads gigabytes
        request = {
            "kind": "probe",
            **model_request(model, checkpoints, spec.member, names, sender, choice),
        }
        run, content = server.run(spec.for_a_server() | request | choice, progress)
    report = _with_details(content, server, run)
    if spec.task_dirs and all_built(own):  # the server saw only what was built
        report = replace(report, how_read=tuple(own.notes))
    if not spec.member and checkpoints_beside(None, Path(model)):  # the server saw none
        unused = unused_checkpoints(checkpoints_in(Path(model)), checkpoints)
        report = replace(report, notices=(*unused, *report.notices))
    return report, f"{server.url}/runs/{run}/", _probe_files(server, run) if with_probes else {}


def _probe_files(server: Server, run: str) -> dict[str, bytes]:
    with zipfile.ZipFile(io.BytesIO(server.call("GET", f"/runs/{run}/artifact").content)) as packed:
        return {Path(name).name: packed.read(name) for name in packed.namelist()}


def _with_details(content: dict[str, Any], server: Server, run: str) -> Report:
    scored = {score["task"] for score in content["scores"] if score["checkpoint"] == FINAL}
    details = {
        task["id"]: server.call("GET", f"/runs/{run}/details/task-{number}").json()
        for number, task in enumerate(content["tasks"])
        if task["id"] in scored
    }
    return Report.from_dict(content | {"details": details}, "The server's answer")
