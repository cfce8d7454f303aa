"""A user's file as a format's reader sees it, on disk or in an archive, compressed or not."""

import tarfile
import zipfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager
from functools import cached_property, partial
from pathlib import Path
from typing import Any, TypeAlias

from probing.sources.io.content import Content
from probing.sources.io.encodings import decoded
from probing_data.compression import DECODING_ERRORS
from probing_data.errors import InputError
from probing_data.progress import Progress, silent

HEAD_BYTES = 1 << 20
GET_IT_AGAIN = "Download or export it again, and use the new copy."
Opener: TypeAlias = Callable[[], AbstractContextManager[Any]]


class CutShortError(InputError):
    def __init__(self, place: str, sign: str) -> None:
        super().__init__(f"{place}: {sign}. The file was probably cut short. {GET_IT_AGAIN}")


class File:
    """A file on disk. `prefix` names its folder in messages and results."""

    path: Path | None

    def __init__(self, path: Path, prefix: str = "") -> None:
        self.path = path
        self.name = prefix + path.name
        self.open_stored: Opener = partial(path.open, "rb")
        # The files of its folder, itself among them.
        self.neighbours: Callable[[], Sequence[File]] = partial(_files_in, path.parent, prefix)
        with reading(self.name):
            self.size = path.stat().st_size

    @property
    def base_name(self) -> str:
        return self.name.rpartition("/")[2]

    @cached_property
    def head(self) -> bytes:
        """The first bytes, which decide the format."""
        return self.read(HEAD_BYTES)

    @property
    def head_is_whole(self) -> bool:
        return len(self.head) < HEAD_BYTES

    def read(self, size: int) -> bytes:
        with self.open() as content:
            return content.read(size)

    @contextmanager
    def open(self, progress: Progress = silent) -> Iterator[Content]:
        def on_read(position: int) -> None:
            progress(f"Reading {self.name}", min(position / max(self.size, 1), 1.0))

        with reading(self.name), ExitStack() as end:
            stored = end.enter_context(self.open_stored())
            yield Content(self.name, decoded(stored, end), stored, on_read, end)


class Member(File):
    """A file in an archive, with a name such as "glove.zip/glove.50d.txt"."""

    def __init__(
        self, name: str, size: int, opener: Opener, neighbours: Callable[[], Sequence[File]] = tuple
    ) -> None:
        self.path = None
        self.name = name
        self.open_stored = opener
        self.neighbours = neighbours
        self.size = size


def _files_in(folder: Path, prefix: str) -> list[File]:
    with reading(prefix or "the model's folder"):
        paths = sorted(filter(Path.is_file, folder.iterdir()))
    return [File(path, prefix) for path in paths if not is_litter(path.name)]


def is_litter(name: str) -> bool:
    """Whether a file or folder is one that tools leave behind, such as `.git` or `._de.vec`."""
    return name.startswith(".") or name in ("__MACOSX", "__pycache__")


def damaged(name: str, sign: object) -> InputError:
    return InputError(f"{name} is damaged: {sign}. {GET_IT_AGAIN}")


@contextmanager
def reading(name: str) -> Iterator[None]:
    """Turns what the system and the decoders raise into messages."""
    try:
        yield
    except EOFError as error:
        raise CutShortError(name, "the data ends too early") from error
    except (OSError, zipfile.BadZipFile, tarfile.TarError, *DECODING_ERRORS) as error:
        if isinstance(error, OSError) and error.strerror:
            raise InputError(f"Could not read {name}: {error.strerror}.") from error
        raise damaged(name, f"it cannot be unpacked ({error})") from error
