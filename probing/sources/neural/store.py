"""The outputs of a model's layers, kept on disk so that memory does not grow with their number."""

import shutil
import tempfile
import threading
import weakref
from collections.abc import Iterator, Mapping, Sequence
from typing import Literal, TypeAlias

import numpy as np

from probing.arrays import Floats, Indices
from probing_data.errors import InputError

Parts: TypeAlias = dict[int, dict[int, int]]
"""For a row that is a mean of spare rows, which follow the last one: the weight of each."""


class LayerStore(Mapping[str, Floats]):
    """One float32 matrix a layer, zero until written. Serves as `Extraction.vectors`.

    Each access maps the layer anew, so its pages leave memory when the array is dropped. The
    file has no name, so it is gone with the store even if the process is killed.
    """

    def __init__(
        self, model_name: str, widths: Mapping[str, int], rows: int, parts: Parts | None = None
    ) -> None:
        self._model_name = model_name
        self._rows, self._parts = rows, parts or {}
        rows += sum(map(len, self._parts.values()))
        self._places: dict[str, tuple[int, tuple[int, int]]] = {}
        size = 0
        for layer, width in widths.items():
            self._places[layer] = size, (rows, width)
            size += rows * width * 4
        # Writing to a mapped file on a full disk would kill the process without a message.
        if size > (free := shutil.disk_usage(tempfile.gettempdir()).free):
            raise InputError(
                f"The vectors of {model_name} need {size / 1e9:.1f} GB of temporary disk space, "
                f"and {free / 1e9:.1f} GB are free. Choose fewer layers or tasks, or set TMPDIR."
            )
        self._file = tempfile.TemporaryFile()  # noqa: SIM115
        self._file.truncate(size)
        self._lock = threading.Lock()  # mapping moves the file's position
        weakref.finalize(self, self._file.close)

    def write(self, layer: str, rows: Sequence[int] | Indices, vectors: Floats) -> None:
        if not np.isfinite(vectors).all():
            raise InputError(
                f"The layer {layer} of {self._model_name} gives NaN or infinity. Its weights are "
                "damaged, or its training diverged: use an earlier checkpoint."
            )
        self._map(layer, "r+")[rows] = vectors

    def join_parts(self) -> None:
        """Once they are all written."""
        for layer in self if self._parts else ():
            vectors = self._map(layer, "r+")
            for row, weights in self._parts.items():
                vectors[row] = np.average(vectors[list(weights)], 0, list(weights.values()))

    def __getitem__(self, layer: str) -> Floats:
        return self._map(layer, "r")[: self._rows]

    def __iter__(self) -> Iterator[str]:
        return iter(self._places)

    def __len__(self) -> int:
        return len(self._places)

    def _map(self, layer: str, mode: Literal["r", "r+"]) -> Floats:
        offset, shape = self._places[layer]
        with self._lock:
            return np.asarray(np.memmap(self._file, np.float32, mode, offset, shape))
