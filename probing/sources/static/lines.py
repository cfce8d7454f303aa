"""A text file's lines, many at a time. Only a line feed ends one."""

import codecs
import io
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import zip_longest
from math import ceil
from pathlib import Path

from probing.sources.io.checksum import BLOCK_BYTES, Checksum
from probing.sources.io.files import HEAD_BYTES, File, reading
from probing_data.errors import InputError
from probing_data.progress import Progress, silent


def line_batches(file: File, progress: Progress = silent) -> Iterator[list[bytes]]:
    """Each line has its line feed, if the file has it. No batch is empty."""
    with file.open(progress) as content:
        content.seek(_mark_bytes(file.head))
        yield from _lines_in(file.name, content.blocks())


@dataclass(frozen=True)
class FilePart:
    """The lines of a plain file that begin after the byte `start`, and no later than `end`."""

    name: str
    path: Path
    start: int  # the part that starts at 0 has the first line, too
    end: int | None

    def line_batches(self, checksum: Checksum) -> Iterator[list[bytes]]:
        """The bytes from `start` to `end` are added to the `checksum`."""
        return _lines_in(self.name, filter(None, self._blocks(checksum)))

    def _blocks(self, checksum: Checksum) -> Iterator[bytes]:
        with reading(self.name), self.path.open("rb") as file:
            file.seek(self.start)
            checksum.add(block := file.read(BLOCK_BYTES))
            yield block.partition(b"\n")[2] if self.start else block[_mark_bytes(block) :]
            while file.tell() != self.end and (block := file.read(BLOCK_BYTES)):
                checksum.add(block)
                yield block
            yield file.readline(HEAD_BYTES + 1)


def parts_of(file: File, most: int) -> list[FilePart]:
    """A first part of one block, and equal ones after it. None if the file must be unpacked."""
    with file.open() as content:
        if not (file.path and content.is_plain_file):
            return []
    step = ceil(file.size / BLOCK_BYTES / (most - 1)) * BLOCK_BYTES
    ends = range(BLOCK_BYTES, file.size, step)
    return [FilePart(file.name, file.path, *edges) for edges in zip_longest([0, *ends], ends)]


def _lines_in(name: str, blocks: Iterable[bytes]) -> Iterator[list[bytes]]:
    rest = b""
    for block in blocks:
        lines = io.BytesIO(block).readlines()
        lines[0] = rest + lines[0]
        if len(lines[0]) > HEAD_BYTES:
            raise InputError(
                f"{name} has a line longer than the limit of {HEAD_BYTES >> 20} MB. "
                "Each line must hold one word or its vector."
            )
        rest = b"" if block.endswith(b"\n") else lines.pop()
        if lines:
            yield lines
    if rest:
        yield [rest]


def _mark_bytes(head: bytes) -> int:
    return len(codecs.BOM_UTF8) if head.startswith(codecs.BOM_UTF8) else 0


def first_lines(file: File, count: int) -> list[bytes]:
    """At most `count` whole lines from the file's head, without their line feeds."""
    lines = file.head.removeprefix(codecs.BOM_UTF8).split(b"\n", count)
    return lines if file.head_is_whole and len(lines) <= count else lines[:-1]
