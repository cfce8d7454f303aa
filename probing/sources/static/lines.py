"""A text file's lines, many at a time. Only a line feed ends one."""

import codecs
import io
from collections.abc import Iterator

from probing.sources.io.files import HEAD_BYTES, File
from probing_data.errors import InputError
from probing_data.progress import Progress, silent


def line_batches(file: File, progress: Progress = silent) -> Iterator[list[bytes]]:
    """Each line has its line feed, if the file has it. No batch is empty."""
    rest = b""
    with file.open(progress) as content:
        content.seek(len(codecs.BOM_UTF8) if file.head.startswith(codecs.BOM_UTF8) else 0)
        for block in content.blocks():
            lines = io.BytesIO(block).readlines()
            lines[0] = rest + lines[0]
            if len(lines[0]) > HEAD_BYTES:
                raise InputError(
                    f"{file.name} has a line longer than the limit of {HEAD_BYTES >> 20} MB. "
                    "Each line must hold one word or its vector."
                )
            rest = b"" if block.endswith(b"\n") else lines.pop()
            if lines:
                yield lines
    if rest:
        yield [rest]


def first_lines(file: File, count: int) -> list[bytes]:
    """At most `count` whole lines from the file's head, without their line feeds."""
    lines = file.head.removeprefix(codecs.BOM_UTF8).split(b"\n", count)
    return lines if file.head_is_whole and len(lines) <= count else lines[:-1]
