"""One pass over a file's content, from its start to its end."""

from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from functools import partial
from io import FileIO
from typing import Any

from probing_data.errors import InputError

BLOCK_BYTES = 1 << 20  # small enough to stay in the processor's cache
BLOCKS_AHEAD = 3
# Vectors and weights shrink to a fifth at best. Small files are let off, since they cost nothing.
MAX_EXPANSION = 200
HARMLESS_BYTES = 32 << 20


def check_expansion(name: str, packed: int, unpacked: int) -> None:
    """Refuse the file `name` if `packed` bytes of it gave too many `unpacked` ones."""
    if unpacked > max(HARMLESS_BYTES, MAX_EXPANSION * packed):
        raise InputError(
            f"{name} unpacks to more than {MAX_EXPANSION} times its size, which is the limit: it "
            "looks like a decompression bomb. If it is a real model, unpack it yourself."
        )


class Content:
    """Goes forward only, so that a reader works alike on plain and on compressed files."""

    def __init__(
        self, name: str, stream: Any, stored: Any, on_read: Callable[[int], None], end: ExitStack
    ) -> None:
        self._name = name
        self._stream = stream
        self._stored = stored  # what `stream` decodes, or the same object
        self._on_read = on_read
        self._end = end
        self._position = self._stored_position = 0
        self.is_plain_file = stream is stored and isinstance(getattr(stored, "raw", None), FileIO)

    def seekable(self) -> bool:
        return False

    def tell(self) -> int:
        return self._position

    def read(self, size: int) -> bytes:
        """Read `size` bytes, or fewer at the end. The size may be false, so it is not allocated."""
        blocks = []
        while size > 0 and (block := self._read(min(size, BLOCK_BYTES))):
            blocks.append(block)
            size -= len(block)
        self._on_read(self._stored_position)
        return b"".join(blocks)

    def seek(self, position: int) -> None:
        """Skip to `position`. If the content ends before it, the next read is empty."""
        if position < self._position or position >= 1 << 62:
            raise OSError("an offset in it is out of range")
        if self.is_plain_file:
            self._position = self._stream.seek(position)
        while self._position < position and self.read(min(position - self._position, BLOCK_BYTES)):
            pass

    def finish(self) -> None:
        """Read to the end, where a compressed stream keeps its checksum."""
        while not self.is_plain_file and self.read(BLOCK_BYTES):
            pass

    def blocks(self) -> Iterator[bytes]:
        """Yield the rest of the content, in blocks of any size."""
        if self.is_plain_file:  # the system reads ahead, and a thread costs more than it saves
            return iter(partial(self.read, BLOCK_BYTES), b"")
        return self._unpacked_ahead()

    def _unpacked_ahead(self) -> Iterator[bytes]:
        reader = self._end.enter_context(ThreadPoolExecutor(1))
        coming = deque(reader.submit(self._read, BLOCK_BYTES) for _ in range(BLOCKS_AHEAD))
        while block := coming.popleft().result():
            coming.append(reader.submit(self._read, BLOCK_BYTES))
            self._on_read(self._stored_position)
            yield block

    def _read(self, size: int) -> bytes:
        block: bytes = self._stream.read(size)
        self._position += len(block)
        self._stored_position = self._stored.tell()
        check_expansion(self._name, self._stored_position, self._position)
        return block
