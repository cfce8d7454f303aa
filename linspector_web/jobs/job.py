"""What a job is given."""

import json
import os
import tempfile
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from probing_data.errors import InputError
from probing_data.progress import Progress

ARTIFACT = "artifact"


@dataclass(frozen=True)
class UploadedFile:
    name: str
    path: str
    size: int


@dataclass(frozen=True)
class Job:
    parameters: dict[str, Any]
    files: dict[str, UploadedFile]  # by upload id
    sources: dict[str, dict[str, Any]]  # the name and report of other runs, by their id
    scratch: Path
    progress: Progress
    send: Callable[..., None]

    def partial(self, piece: dict[str, Any]) -> None:
        """Show a piece of the result while the job runs."""
        self.send(partial=piece)

    def detail(self, name: str, content: dict[str, Any], *, private: bool) -> None:
        """Keep a part of the result apart. It is private if it quotes the user's own text."""
        encoded = json.dumps(content, allow_nan=False, separators=(",", ":"))
        self.send(detail={"name": name, "private": private, "json": encoded})

    @property
    def artifact(self) -> Path:
        """Where to write a file that the run's owner can download."""
        return self.scratch / ARTIFACT

    def file(self, upload: str) -> Path:
        """An upload under the name that its owner gave it, so that messages can name it."""
        return self.folder([upload]) / self.files[upload].name

    def names(self, uploads: Sequence[str], taken: Sequence[str] = ()) -> list[str]:
        """Files that share a name, or have one that is `taken`, get the folders 1, 2 and so on."""
        names = [self.files[upload].name for upload in uploads]
        times, seen = Counter([*names, *taken]), Counter[str]()
        for place, name in enumerate(names):
            seen[name] += 1
            if times[name] > 1:
                names[place] = f"{seen[name]}/{name}"
        return names

    def folder(
        self, uploads: Sequence[str], name: str = "upload", taken: Sequence[str] = ()
    ) -> Path:
        """A folder that has the uploads under their `names`."""
        folder = Path(tempfile.mkdtemp(dir=self.scratch), name)
        folder.mkdir()
        for upload, path in zip(uploads, self.names(uploads, taken), strict=True):
            try:
                (folder / path).parent.mkdir(parents=True, exist_ok=True)
                os.link(self.files[upload].path, folder / path)
            except (FileExistsError, NotADirectoryError):
                raise InputError(f"{path} clashes with another file's name. Rename one.") from None
            except FileNotFoundError:
                raise InputError(f"{path} is gone from the server. Upload it again.") from None
        return folder
