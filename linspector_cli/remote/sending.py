"""Uploading files and folders."""

import json
import tempfile
import zipfile
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from linspector_cli.remote.server import Server
from linspector_cli.remote.sifting import sift
from probing.sources.io.files import is_litter
from probing.sources.io.training_run import is_training_state
from probing_data import InputError
from probing_data.progress import Progress


class Sender:
    """Uploads files, and takes back those that no run has used when `cleanup` closes."""

    def __init__(self, server: Server, cleanup: ExitStack, progress: Progress) -> None:
        self.server, self.cleanup, self.progress = server, cleanup, progress
        self.scratch = Path(cleanup.enter_context(tempfile.TemporaryDirectory()))

    def send_model(
        self,
        path: Path,
        name: str,
        role: str,
        choice: dict[str, Any] | None,
        left_out: Sequence[Path] = (),
    ) -> str:
        packed, about = self.scratch / "packed", {"filename": name, "role": role}
        try:
            if path.is_dir():
                self.progress(f"Packing {name}", 0)
                return self.send(_zip(path, packed, left_out), **about)
            if choice and sift(path, packed, choice, self.server, self.progress):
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
