"""word2vec, fastText and GloVe text files: a word and its values on each line."""

import io
import re
from collections.abc import Iterator
from typing import BinaryIO

import numpy as np

from probing.lookup import Lookup
from probing.options import Options
from probing.sources.files import File
from probing.sources.vectors.static import Rows, StaticSource, row_count_notice
from probing.sources.vectors.text_layout import Layout, find_layout
from probing_data.errors import InputError
from probing_data.progress import Progress

BLOCK_BYTES = 1 << 20  # small enough to stay in the processor's cache
MAX_LINE_BYTES = 1 << 22
_AFTER_FIRST_WORD = re.compile(rb"[ \t][^\n]*")


def open_file(file: File, options: Options) -> "TextVectors | None":
    layout = find_layout(file.head, whole=file.head_is_whole)
    return TextVectors(file, layout, options) if layout else None


class TextVectors(StaticSource):
    format = "word vectors (text)"

    def __init__(self, file: File, layout: Layout, options: Options) -> None:
        super().__init__(file.name, layout.dimensions, options)
        self.file = file
        self.layout = layout

    def read(self, lookup: Lookup, progress: Progress) -> Rows:
        kept = _KeptRows(self.layout)
        number = 1 + self.file.head.count(b"\n", 0, self.layout.start)
        rows, last, last_number = 0, b"", 0
        with self.file.open(progress) as stream:
            stream.read(self.layout.start)
            for lines in self._blocks(stream):
                for position in lookup.select(self._first_words(lines)):
                    kept.add(lines[position], number + position)
                blank = list(map(bytes.isspace, lines))
                if count := blank.count(False):
                    position = len(lines) - 1 - blank[::-1].index(False)
                    last, last_number = lines[position], number + position
                rows += count
                number += len(lines)
        if cause := self.layout.why_cut_short(last):
            raise InputError(
                f"{self.name}, line {last_number:,}: {cause}. The file ends here, so it was "
                "probably cut short. Download or export it again, and use the new copy."
            )
        vectors = np.frombuffer(kept.values, dtype=np.float32).reshape(-1, self.dimensions)
        notices = row_count_notice(self.name, self.layout.promised_rows, rows)
        return Rows(kept.keys, vectors, kept.places, notices)

    def _blocks(self, stream: BinaryIO) -> Iterator[list[bytes]]:
        """The file's lines, many at a time. Only a line feed ends one."""
        rest = b""
        for block in stream.blocks():
            lines = io.BytesIO(block).readlines()
            lines[0] = rest + lines[0]
            rest = b"" if block.endswith(b"\n") else lines.pop()
            if len(rest) > MAX_LINE_BYTES:
                raise InputError(f"{self.name} has a line longer than the limit.")
            if lines:
                yield lines
        if rest:
            yield [rest]

    def _first_words(self, lines: list[bytes]) -> list[str]:
        separator = self.layout.separator[0]
        starts = b"\n".join([line[: line.find(separator)] for line in lines])
        return _AFTER_FIRST_WORD.sub(b"", starts).decode(errors="replace").split("\n")


class _KeptRows:
    def __init__(self, layout: Layout) -> None:
        self.layout = layout
        self.keys: list[str] = []
        self.places: list[str] = []
        self.values = bytearray()
        self._malformed = np.full(layout.dimensions, np.nan, dtype=np.float32).tobytes()
        self._seen: dict[bytes, int] = {}

    def add(self, line: bytes, number: int) -> None:
        key, values = self.layout.parse(line)
        # Only the first of duplicate keys counts, so memory follows the words, not the file.
        if key in self._seen and self._is_finite(self._seen[key]):
            return
        self._seen[key] = len(self.keys)
        self.keys.append(key.decode(errors="replace"))
        self.places.append(f"line {number:,}")
        self.values += values or self._malformed

    def _is_finite(self, row: int) -> bool:
        size = len(self._malformed)
        values = np.frombuffer(self.values[row * size : (row + 1) * size], dtype=np.float32)
        return bool(np.isfinite(values).all())
