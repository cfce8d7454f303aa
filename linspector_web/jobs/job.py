"""What a job is given, and how it passes on more than its result."""

import json
import os
import re
import tempfile
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path
from typing import Any, TypeAlias
from uuid import UUID
from zipfile import ZIP_DEFLATED, ZipFile

from probing_data.errors import InputError
from probing_data.progress import Progress

ARTIFACT = "artifact"
BULK = "bulk.zip"
REPORTS = "reports"  # a folder in the scratch
DISK_FULL = "The server's disk is full. Try again later, or tell the site's operator."
MODELS = "models"  # the queue for all that is slow or large
_UNSTORABLE = re.compile(r"(\\\\)|\\u0000|[\ud800-\udfff]")  # a doubled backslash escapes nothing


class TooSlowError(Exception):
    """The job has found that it would hold up a queue of quick ones."""


def storable_json(value: object) -> str:
    """Without the characters that a database refuses, which a label or a quoted file may hold."""
    text = json.dumps(value, allow_nan=False, ensure_ascii=False, separators=(",", ":"))
    with suppress(UnicodeEncodeError):  # for a lone surrogate. This is far quicker than the pattern
        if b"\\u0000" not in text.encode():
            return text
    return _UNSTORABLE.sub(lambda match: match[1] or "\ufffd", text)


class Content(StrEnum):
    """What a look at a model's upload has shown."""

    UNSEEN = "unseen"
    VECTORS = "vectors"  # one table of static vectors
    ZIP = "zip"  # its list of files comes last, so it gets a second look
    ZIPPED_VECTORS = "zipped-vectors"  # one table or several
    OTHER = "other"


@dataclass(frozen=True)
class UploadedFile:
    name: str
    path: Path
    size: int
    content: Content


Json: TypeAlias = dict[str, Any]
Files: TypeAlias = Mapping[UUID, UploadedFile]


@dataclass(frozen=True)
class FinishedRun:
    name: str
    report: Json  # empty if it is among the request's `report_ids`
    kind: str = "probe"


@dataclass(frozen=True)
class Order:
    """What the parent sends: call `run(request, job)` of this module."""

    module: str
    request: object
    scratch: Path  # for whatever the job writes
    files: Files
    sources: Mapping[UUID, FinishedRun] = field(default_factory=dict)
    store: Path | None = None  # of finished work. Default: one in `scratch`, which goes with it
    queue: str = MODELS


@dataclass(frozen=True)
class Job:
    files: Files
    sources: Mapping[UUID, FinishedRun]
    scratch: Path
    progress: Progress
    send: Callable[..., None]
    queue: str = MODELS

    def partial(self, piece: Json) -> None:
        """Show a piece of the result while the job runs."""
        self.send(partial=piece)

    def rename(self, title: str) -> None:
        """Replace the request's title when the run is done. A name that its owner gave stays."""
        self.send(title=title)

    def detail(self, name: str, content: Json, *, private: bool) -> None:
        """Keep a part of the result apart. It is private if it quotes the user's own text."""
        self.send(detail={"name": name, "private": private, "json": storable_json(content)})

    def bulk_details(self, details: Iterable[tuple[str, Json]]) -> None:
        """Public details, by their names, that would swell the database. They go into one file."""
        with ZipFile(self.scratch / BULK, "a", ZIP_DEFLATED, compresslevel=1) as file:
            for name, content in details:
                file.writestr(name, storable_json(content))

    @property
    def artifact(self) -> Path:
        """Where to write a file that the run's owner can download."""
        return self.scratch / ARTIFACT

    def report_of(self, run: UUID) -> Json:
        """Of one of the request's `report_ids`."""
        try:
            report: Json = json.loads((self.scratch / REPORTS / str(run)).read_bytes())
        except FileNotFoundError:
            raise InputError("One of the runs was deleted just now. Choose another.") from None
        return report

    def file(self, upload: UUID) -> Path:
        """An upload under the name that its owner gave it, so that messages can name it."""
        return self.folder([upload]) / self.files[upload].name

    def names(self, uploads: Sequence[UUID], taken: Sequence[str] = ()) -> list[str]:
        """Files that share a name, or have one that is `taken`, get the folders 1, 2 and so on."""
        names = [self.files[upload].name for upload in uploads]
        times, seen = Counter([*names, *taken]), Counter[str]()
        for place, name in enumerate(names):
            seen[name] += 1
            if times[name] > 1:
                names[place] = f"{seen[name]}/{name}"
        return names

    def folder(
        self, uploads: Sequence[UUID], name: str = "upload", taken: Sequence[str] = ()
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
