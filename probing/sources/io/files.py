"""A user's file as a format's reader sees it, on disk or in an archive, compressed or not."""

import tarfile
import zipfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager
from functools import cached_property, partial
from math import ceil, inf
from pathlib import Path
from typing import Any, TypeAlias

from probing.sources.io.checksum import BLOCK_BYTES, Checksum
from probing.sources.io.content import Content
from probing.sources.io.encodings import decoded
from probing.sources.provenance import watch_files
from probing_data.compression import DECODING_ERRORS
from probing_data.errors import InputError
from probing_data.progress import Progress, silent

HEAD_BYTES = 1 << 20
MAX_GAP_BYTES = 8 << 20  # a reader that skips less than this reads it for the checksum
GET_IT_AGAIN = "Download or export it again, and use the new copy."
Opener: TypeAlias = Callable[[], AbstractContextManager[Any]]


class CutShortError(InputError):
    is_curable = False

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
        on_read = partial(self.show_progress, progress)
        with reading(self.name), ExitStack() as end:
            stored = end.enter_context(self.open_stored())
            stream = decoded(stored, end)
            yield _CheckedContent(self._checksum, self.name, stream, stored, on_read, end)

    def show_progress(self, progress: Progress, position: int) -> None:
        progress(f"Reading {self.name}", min(position / max(self.size, 1), 1.0))

    def remember_crcs(self, crcs: bytes) -> None:
        """Those of the whole of a plain file, from a reader that did not `open` it."""
        self._checksum = Checksum.whole(crcs, self.size)

    def crcs(self, size: int | None = None) -> bytes:
        """The checksums of the unpacked content, or of the blocks that hold its first `size` bytes.

        Only what no earlier pass has seen is read for this.
        """
        checksum = self._checksum
        blocks = None if size is None else ceil(size / BLOCK_BYTES)
        end = inf if blocks is None else blocks * BLOCK_BYTES
        if not checksum.is_complete and checksum.size < end:
            with self.open() as content:
                content.seek(checksum.size)
                while checksum.size < end and content.read(BLOCK_BYTES):
                    pass
        return checksum.crcs(blocks)

    @cached_property
    def _checksum(self) -> Checksum:
        return Checksum()


class _CheckedContent(Content):
    """Adds what is read to the file's checksum, so that no second pass is needed."""

    def __init__(self, checksum: Checksum, *arguments: Any) -> None:
        super().__init__(*arguments)
        self._checksum = checksum

    def seek(self, position: int) -> None:
        checked = self._checksum.size
        if self.tell() <= checked < position <= checked + MAX_GAP_BYTES:
            super().seek(checked)
            self.read(position - checked)
        super().seek(position)

    def _read(self, size: int) -> bytes:
        start, checksum = self.tell(), self._checksum
        block = super()._read(size)
        if start <= checksum.size:
            checksum.add(memoryview(block)[checksum.size - start :])
            checksum.is_complete |= not block
        return block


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
    watch_files(folder, depth=1)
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
