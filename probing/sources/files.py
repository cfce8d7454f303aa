"""A user's file, as a format's reader sees it."""

import io
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any, BinaryIO

from probing_data.errors import InputError

HEAD_BYTES = 1 << 20


class File:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.name = path.name

    @cached_property
    def head(self) -> bytes:
        """The first bytes, which decide the format."""
        with self.open() as stream:
            return stream.read(HEAD_BYTES)

    @property
    def head_is_whole(self) -> bool:
        return len(self.head) < HEAD_BYTES

    @contextmanager
    def open(self, on_read: Callable[[float], None] = lambda done: None) -> Iterator[BinaryIO]:
        """The content. `on_read` is told the share of the file that has been read."""
        try:
            with io.BufferedReader(_Watched(self.path, on_read)) as stream:
                yield stream
        except OSError as error:
            raise InputError(f"Could not read {self.name}: {error.strerror}.") from error


class _Watched(io.FileIO):
    def __init__(self, path: Path, on_read: Callable[[float], None]) -> None:
        super().__init__(path)
        self._size = max(path.stat().st_size, 1)
        self._on_read = on_read

    def readinto(self, buffer: Any) -> int | None:
        self._on_read(min(self.tell() / self._size, 1.0))
        return super().readinto(buffer)
