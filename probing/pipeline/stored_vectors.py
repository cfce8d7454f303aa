"""A model's vectors in the store. They answer any question that would compute the same."""

import os
import shutil
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from isal.isal_zlib import crc32

from probing.arrays import Floats, Indices
from probing.pipeline.vector_records import Extracted, VectorRecord, narrowed, plain
from probing.sources.base import Source
from probing.sources.neural.store import LayerStore, MappedLayers
from probing.spec import Device, asked_device
from probing.store import Store, key_of, mark_used
from probing.store.entries import read_entry, write_entry
from probing.store.folder import VECTORS, StoreFolder
from probing_data.errors import InputError
from probing_data.task import Target

# Vectors in memory are stored only if they came more slowly, so that writing adds under 3%.
BYTES_A_SECOND = 20e6


def source_key(source: Source) -> str | None:
    """All that decides its vectors but the precision. None if that cannot be told for sure."""
    if not (provenance := source.provenance):
        return None
    files = provenance.key(precision="auto", device="auto", cache=True)
    return key_of(files, source.name, device_kind(provenance.options.device))


def device_kind(device: Device) -> str:
    """Without torch, which is slow to import. Its version tells whether it is built for CUDA."""
    device = asked_device(device)
    has_cuda = Path("/dev/nvidiactl").exists() or shutil.which("nvidia-smi")
    has_gpu = has_cuda or sys.platform == "darwin"
    if device == "cpu" or (device == "auto" and not has_gpu):
        return "cpu"
    return f"{device} {os.environ.get('CUDA_VISIBLE_DEVICES')} {bool(has_gpu)}"


class StoredVectors:
    """The vectors of `source` for some targets and layers."""

    def __init__(
        self, store: Store, source: Source, targets: Sequence[Target], layers: Sequence[str]
    ) -> None:
        self.store, self.source, self.targets, self.layers = store, source, targets, layers
        self.model_key = source_key(source) if store.folder else None
        self.folder: StoreFolder | None = store.folder if self.model_key else None
        self._inputs = self.model_key and key_of(self.model_key, targets, layers)

    def load(self, agreed: str | None) -> Extracted | None:
        """`agreed` is the outcome of the run's trials, and stands in for `auto`."""
        for path, file, record, rows in self._answers(self._precision(agreed)):
            with suppress(OSError, ValueError):
                if extracted := self._read(file, record, rows):
                    mark_used(path)
                    return extracted
        return None

    def trial_outcome(self) -> bool | None:
        """Whether bfloat16 passed, if that was tried."""
        outcome: bool | None = self.store.get(self._key("trial"))
        if outcome is None:
            for _, _, record, _ in self._answers("auto"):
                return record.extracted.extraction.precision == "bfloat16"
        return outcome

    def keep_trial_outcome(self, passes: bool) -> None:
        self.store.put(self._key("trial"), passes)

    def keep(self, extracted: Extracted, agreed: str | None, seconds: float) -> Extracted:
        """Store what took `seconds` to extract, and give it its key."""
        vectors, asked = extracted.extraction.vectors, self._precision(agreed)
        precisions = {asked}
        if asked == "auto":
            precisions.add(extracted.extraction.precision)
        elif asked == agreed and self.trial_outcome() == (agreed == "bfloat16"):
            precisions.add("auto")
        # A file that changed while it was read may have given anything.
        if self.folder and source_key(self.source) == self.model_key:
            extracted = replace(extracted, key=self._key(asked))
            with self.folder.writing(), suppress(InputError):
                self._write(self.folder, extracted, tuple(precisions), seconds)
        if isinstance(vectors, LayerStore):
            vectors.draft.drop_name()
        return extracted

    def _write(
        self, folder: StoreFolder, extracted: Extracted, precisions: tuple[str, ...], seconds: float
    ) -> None:
        vectors = extracted.extraction.vectors
        if not isinstance(vectors, LayerStore):
            if sum(each.nbytes for each in vectors.values()) > seconds * BYTES_A_SECOND:
                return
            vectors = self._copy(vectors, np.arange(len(self.targets)))
        if vectors.draft.path.parent != folder.section(VECTORS) or not folder.takes(vectors.size):
            return
        record = VectorRecord(
            self.source.name,
            self.source.provenance.options.language if self.source.provenance else None,
            precisions,
            tuple(map(plain, self.targets)),
            vectors.places,
            {layer: _checksum(vectors[layer]) for layer in vectors},
            replace(extracted, extraction=replace(extracted.extraction, vectors={})),
        )
        # By another handle: what a full disk leaves in its buffer would fail each later mapping.
        with vectors.draft.path.open("r+b") as file:
            write_entry(file, record)
        folder.add(vectors.draft, VECTORS, f"{self.model_key}-{extracted.key}")

    def _key(self, precision: str) -> str | None:
        return key_of(self._inputs, precision)

    def _precision(self, agreed: str | None) -> str:
        if not (self.folder and self.source.provenance):
            return ""
        if self.source.tries_bfloat16():
            return agreed or "auto"
        return self.source.provenance.options.precision.replace("auto", "float32")

    def _answers(self, precision: str) -> Iterator[tuple[Path, BinaryIO, VectorRecord, Indices]]:
        """The entries that have our vectors: that of the very same question, then the smallest."""
        files = self.folder.files(VECTORS) if self.folder else []
        same = f"{self.model_key}-{self._key(precision)}"
        files.sort(key=lambda file: (file.path.stem != same, file.size, file.path))
        for path in (file.path for file in files if file.path.match(f"{self.model_key}-*")):
            with suppress(OSError), path.open("rb") as file:
                record = read_entry(file)
                if not isinstance(record, VectorRecord):
                    continue
                if (rows := record.rows_of(self.targets, self.layers, precision)) is not None:
                    yield path, file, record, rows

    def _read(self, file: BinaryIO, record: VectorRecord, rows: Indices) -> Extracted | None:
        places = {layer: record.places[layer] for layer in self.layers}
        vectors = MappedLayers(os.fdopen(os.dup(file.fileno()), "rb"), places, len(record.targets))
        if any(_checksum(vectors[layer]) != record.checksums[layer] for layer in vectors):
            return None
        extraction = replace(record.extracted.extraction, vectors=vectors)
        is_same_order = np.array_equal(rows, np.arange(len(record.targets)))
        if not is_same_order:
            extraction = replace(extraction, vectors=self._copy(vectors, rows))
        if not is_same_order or len(places) < len(record.places):
            extraction = narrowed(extraction, rows, self.targets, self.layers)
        return replace(record.extracted, extraction=extraction)

    def _copy(self, vectors: Any, rows: Indices) -> LayerStore:
        widths = {layer: vectors[layer].shape[1] for layer in vectors}
        copy = LayerStore(self.source.name, widths, len(rows))
        for layer in widths:
            for start in range(0, len(rows), 4096):  # in pieces, so that memory holds no layer
                part = slice(start, min(start + 4096, len(rows)))
                copy.write(layer, part, vectors[layer][rows[part]])
        return copy


def _checksum(vectors: Floats) -> int:
    return crc32(vectors.data)
