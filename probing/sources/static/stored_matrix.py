"""A matrix in a file, of which only some rows are read."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from probing.arrays import Floats, Indices
from probing.sources.io.content import BLOCK_BYTES, Content
from probing.sources.io.files import CutShortError, File
from probing_data.progress import Progress

BFLOAT16 = np.dtype([("upper_half", "<u2")])  # which NumPy lacks


@dataclass(frozen=True)
class StoredMatrix:
    file: File
    offset: int
    rows: int
    dimensions: int
    dtype: np.dtype[Any]
    by_column: bool = False
    bytes_after: int = 0  # that are not read, but that a whole file has

    def take(self, numbers: Indices, progress: Progress) -> Floats:
        """The rows with these `numbers`, which may be in any order."""
        rows, positions = np.unique(numbers, return_inverse=True)
        vectors = np.empty((len(rows), self.dimensions), dtype=np.float32)
        if self.by_column:
            with self.file.open(progress) as content:
                for column in range(self.dimensions):
                    for part, values in self._parts(content, column * self.rows + rows, 1):
                        vectors[part, column] = values[:, 0]
                self._check_end(content)
        else:
            for part, values in self.parts(rows, progress):
                vectors[part] = values
        return vectors if np.array_equal(rows, numbers) else vectors[positions]

    def parts(self, rows: Indices, progress: Progress) -> Iterator[tuple[slice, Floats]]:
        """The ascending `rows`, a slice of them at a time. A row may be asked for many times."""
        with self.file.open(progress) as content:
            yield from self._parts(content, rows, self.dimensions)
            self._check_end(content)

    def _parts(self, content: Content, rows: Indices, width: int) -> Iterator[tuple[slice, Floats]]:
        row_bytes = width * self.dtype.itemsize
        per_block = max(BLOCK_BYTES // row_bytes, 1)
        start = 0
        while start < len(rows):
            first = int(rows[start])
            stop = int(np.searchsorted(rows, first + per_block))
            count = int(rows[stop - 1]) - first + 1
            data = self._read(content, self.offset + first * row_bytes, count * row_bytes)
            block = np.frombuffer(data, self.dtype).reshape(count, width)
            for piece in range(start, stop, per_block):
                part = slice(piece, min(piece + per_block, stop))
                yield part, _as_float32(block[rows[part] - first])
            start = stop

    def _check_end(self, content: Content) -> None:
        end = self.offset + self.rows * self.dimensions * self.dtype.itemsize + self.bytes_after
        if content.tell() < end:
            self._read(content, end - 1, 1)
        content.finish()

    def _read(self, content: Content, offset: int, size: int) -> bytes:
        content.seek(offset)
        if len(data := content.read(size)) < size:
            sign = f"it is too short for {self.rows:,} rows of {self.dimensions:,} values"
            raise CutShortError(self.file.name, sign)
        return data


def _as_float32(values: NDArray[Any]) -> Floats:
    if values.dtype == BFLOAT16:
        return (values.view("<u2").astype(np.uint32) << 16).view(np.float32)
    with np.errstate(over="ignore", invalid="ignore"):  # such rows are reported as not finite
        return values.astype(np.float32, copy=False)
