"""Uploading what a probe needs, and having the server do it."""

import json
import tempfile
import zipfile
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from linspector_cli.remote.server import Server
from linspector_cli.remote.sifting import sift
from probing.analyses import choose_analyses
from probing.exports.command import with_command
from probing.records import FINAL
from probing.report import Report
from probing.sources.hub.names import NAME, looks_like_path
from probing_data import InputError, read_own_tasks, require_tasks, write_tasks
from probing_data.errors import not_found
from probing_data.progress import Progress
from probing_data.selection import names_in


def probe_on_server(
    url: str,
    model: str,
    language: str,
    progress: Progress,
    *,
    tasks: str,
    layers: str,
    suite: str,
    seed: int,
    protocol: str,
    checkpoints: Sequence[str],
    task_dirs: Sequence[Path],
    analyses: str,
    **settings: Any,
) -> tuple[Report, str]:
    """The report, and the link to its page. Arguments are those of `probing.probe`."""
    settings |= {"tasks": names_in(tasks), "layers": names_in(layers), "suite": suite}
    settings["analyses"] = choose_analyses(analyses)
    if not Path(model).exists() and (looks_like_path(model) or not NAME.fullmatch(model)):
        raise InputError(not_found(model))
    server = Server(url)
    with ExitStack() as cleanup:
        sender = _Sender(server, cleanup, progress)
        choice = {"language": language, "suite": suite, "tasks": names_in(tasks), "seed": seed}
        if task_dirs:
            choice["task_uploads"] = sender.send_tasks(task_dirs, seed)
        else:  # so that nobody uploads gigabytes and then fails
            prepare = {name: choice[name] for name in ("language", "suite", "tasks")}
            if error := server.run({"kind": "prepare", **prepare}, progress)[1]["error"]:
                raise InputError(error)
        local = [name for name in checkpoints if Path(name).exists() or Path(model).exists()]
        request = {
            "kind": "probe",
            "model": {"uploads": [sender.send_model(Path(model), "model", choice)]}
            if Path(model).exists()
            else {"hub": model},
            "checkpoints": [sender.send_model(Path(name), "part", choice) for name in local],
            "revisions": [name for name in checkpoints if name not in local],
            "protocol": protocol,
        }
        run, content = server.run(request | choice | settings, progress)
    # The server saw the files only as they were sent, so its command names other ones.
    report = with_command(
        _with_details(content, server, run),
        model,
        checkpoints=checkpoints,
        task_dirs=task_dirs,
        **settings,
    )
    return report, f"{server.url}/runs/{run}/"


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

    def send_tasks(self, task_dirs: Sequence[Path], seed: int) -> list[str]:
        """Read here, so that a fault in them is named before anything large is sent."""
        folder = self.scratch / "tasks"
        write_tasks(require_tasks(read_own_tasks(task_dirs, seed=seed)), folder)
        return [
            self._send(path, filename=f"{path.parent.name}/{path.name}", role="data")
            for path in sorted(folder.glob("*/*.txt"))
        ]

    def send_model(self, path: Path, role: str, choice: dict[str, Any]) -> str:
        packed, about = self.scratch / "packed", {"filename": path.absolute().name, "role": role}
        try:
            if path.is_dir():
                self.progress(f"Packing {about['filename']}", 0)
                return self._send(_zip(path, packed), **about)
            if sift(path, packed, choice, self.server, self.progress):
                return self._send(packed, **about, sifted_for=json.dumps(choice))
            return self._send(path, **about)
        except OSError as error:
            raise InputError(f"Could not read {path}: {error.strerror}.") from error

    def _send(self, path: Path, **metadata: str) -> str:
        upload = self.server.upload(path, self.progress, **metadata)
        self.cleanup.callback(self.server.try_once, "DELETE", f"/uploads/{upload}")
        return upload


def _zip(folder: Path, out: Path) -> Path:
    """Without hidden files, and without the checkpoints that a trainer keeps inside."""
    with zipfile.ZipFile(out, "w", strict_timestamps=False) as archive:
        for path in sorted(filter(Path.is_file, folder.rglob("*"))):
            parts = path.relative_to(folder).parts
            if not any(part.startswith((".", "checkpoint-")) for part in parts):
                archive.write(path, "/".join(parts))
    return out
