"""A model's files, by name. Only listed names are ever opened, whatever a file refers to."""

import hashlib
import json
import os
import re
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from typing import Any

from probing.sources.io.files import File, reading
from probing_data.errors import InputError
from probing_data.progress import Progress, silent

CONFIG, SAFETENSORS, TOKENIZER = "config.json", "model.safetensors", "tokenizer.json"
MAX_JSON_MB = 100


class Folder:
    is_local = True  # else a file is downloaded when its path is first asked for
    commit: str | None = None  # on the Hub

    def __init__(self, root: Path, name: str) -> None:
        self.root = root
        self.name = name

    @cached_property
    def names(self) -> frozenset[str]:
        """The files in the folder and in those directly inside it, such as `onnx/model.onnx`."""
        paths = [*self.root.glob("*"), *self.root.glob("*/*")]
        files = (path.relative_to(self.root) for path in paths if os.path.isfile(path))  # noqa: PTH113
        return frozenset(file.as_posix() for file in files if not file.name.startswith("."))

    def path(self, name: str, progress: Progress = silent) -> Path:
        if name not in self.names:
            raise InputError(
                f"{self.name} refers to {Path(name).name}, which is not among its files. "
                "Copy or download the whole model again."
            )
        return self._fetch(name, progress)

    def check_room(self, names: Iterable[str], size: int) -> None:
        """Refuse files of this `size` in all, if they would have to be fetched onto a full disk."""

    def json(self, name: str) -> dict[str, Any]:
        with File(self.path(name)).open() as stream:
            content = stream.read(MAX_JSON_MB * 10**6)
        try:
            if isinstance(settings := json.loads(content), dict):
                return settings
            problem = "it holds no JSON object"
        except (ValueError, RecursionError) as error:
            problem = str(error) if len(content) < MAX_JSON_MB * 10**6 else f"over {MAX_JSON_MB} MB"
        raise InputError(
            f"Could not read {name} of {self.name}: {problem}. Save or download the model again."
        )

    def revision(self, checkpoint: Any) -> "Folder | None":
        """The same files at the point of their history that `checkpoint` names, if it names one."""
        return None

    def _fetch(self, name: str, progress: Progress) -> Path:
        return self.root / name


def existing_path(checkpoint: Any) -> Path | None:
    """The file or folder on this machine that `checkpoint` names, if it names one."""
    if not isinstance(checkpoint, str | os.PathLike):
        return None
    # Unlike pathlib, os.path takes any text, however long or odd, as a path that is not there.
    path = os.path.expanduser(checkpoint)  # noqa: PTH111
    return Path(path) if os.path.exists(path) else None  # noqa: PTH110


def file_fingerprint(paths: Iterable[Path]) -> str:
    """For one file its SHA-256, as `sha256sum` and the Hub show it. For several, that of theirs."""
    digests = list(map(_sha256, paths))
    if len(digests) == 1:
        return digests[0]
    return hashlib.sha256(" ".join(digests).encode()).hexdigest()


def _sha256(path: Path) -> str:
    blob = path.resolve()
    # The Hub's cache links to each large file under that file's SHA-256.
    if (
        path.is_symlink()
        and blob.parent.name == "blobs"
        and re.fullmatch("[0-9a-f]{64}", blob.name)
    ):
        return blob.name
    with reading(path.name), path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()
