"""The outputs of a model's layers, kept on disk so that memory does not grow with their number."""

import shutil
import tempfile
import threading
import weakref
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import BinaryIO, Literal, TypeAlias

import numpy as np

from probing.arrays import Floats, Indices
from probing.store.drafts import Draft
from probing.store.folder import VECTORS, store_folder
from probing_data.errors import InputError

Parts: TypeAlias = dict[int, dict[int, int]]
"""For a row that is a mean of spare rows, which follow the last one: the weight of each."""
Places: TypeAlias = dict[str, tuple[int, tuple[int, int]]]
"""Each layer's offset in a file, and its shape."""


class MappedLayers(Mapping[str, Floats]):
    """One float32 matrix a layer, in a file that it closes. Serves as `Extraction.vectors`.

    Each access maps the layer anew, so its pages leave memory when the array is dropped.
    """

    def __init__(self, file: BinaryIO, places: Places, rows: int) -> None:
        self._file, self.places, self._rows = file, places, rows
        self._lock = threading.Lock()  # mapping moves the file's position
        weakref.finalize(self, file.close)

    def __getitem__(self, layer: str) -> Floats:
        return self._map(layer, "r")[: self._rows]

    def __iter__(self) -> Iterator[str]:
        return iter(self.places)

    def __len__(self) -> int:
        return len(self.places)

    def _map(self, layer: str, mode: Literal["r", "r+"]) -> Floats:
        offset, shape = self.places[layer]
        with self._lock:
            return np.asarray(np.memmap(self._file, np.float32, mode, offset, shape))


class LayerStore(MappedLayers):
    """Zero until written. Its file is a draft of the store's, so keeping it copies nothing."""

    def __init__(
        self, model_name: str, widths: Mapping[str, int], rows: int, parts: Parts | None = None
    ) -> None:
        self._model_name, self._parts = model_name, parts or {}
        with_spare = rows + sum(map(len, self._parts.values()))
        places: Places = {}
        self.size = 0
        for layer, width in widths.items():
            places[layer] = self.size, (with_spare, width)
            self.size += with_spare * width * 4
        self.draft = _draft_in_store(self.size) or _temporary_draft(model_name, self.size)
        super().__init__(self.draft.file, places, rows)

    def write(self, layer: str, rows: Sequence[int] | Indices | slice, vectors: Floats) -> None:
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


def _draft_in_store(size: int) -> Draft | None:
    """Also if nothing is to be stored, because the temporary folder may be memory."""
    try:
        if folder := store_folder():
            draft = Draft(folder.section(VECTORS))
            folder.make_room(size)
            draft.reserve(size)
            return draft
    except OSError:
        pass
    return None


def _temporary_draft(model_name: str, size: int) -> Draft:
    draft = Draft(folder := Path(tempfile.gettempdir()))
    draft.drop_name()
    try:
        draft.reserve(size)
    except OSError as error:
        raise InputError(
            f"The vectors of {model_name} need {size / 1e9:.1f} GB of temporary disk space, and "
            f"{shutil.disk_usage(folder).free / 1e9:.1f} GB are free. Choose fewer layers or "
            "tasks, or set LINSPECTOR_CACHE_DIR to a folder on a larger disk."
        ) from error
    return draft
