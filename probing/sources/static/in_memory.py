"""Vectors that a Python program already holds: a mapping, or gensim's KeyedVectors."""

from collections.abc import Mapping, Sequence
from typing import Any
from unicodedata import normalize

import numpy as np

from probing.arrays import Floats
from probing.sources.base import Identity
from probing.sources.io.checksum import Checksum, fingerprint_of
from probing.sources.static.keys import Keys
from probing.sources.static.rows import Rows
from probing.sources.static.source import LAYER, StaticSource
from probing.spec import Options
from probing_data.errors import InputError
from probing_data.progress import Progress

ROWS_AT_ONCE = 1024


def open_object(model: Any, options: Options) -> StaticSource | None:
    model = getattr(model, "wv", model)  # a whole gensim model
    if hasattr(model, "index_to_key"):
        return MappedVectors(model, model.index_to_key, options)
    return MappedVectors(model, list(model), options) if isinstance(model, Mapping) else None


class MappedVectors(StaticSource):
    format = "word vectors (in memory)"

    def __init__(self, table: Any, keys: Sequence[Any], options: Options) -> None:
        name = type(table).__name__
        self.table = table
        self.keys = [key for key in keys if isinstance(key, str)]
        if not self.keys:
            raise InputError(f"The {name} has no words. Its keys must be strings.")
        super().__init__(name, len(as_vector(self.keys[0], table[self.keys[0]])), options)

    def sees_spelling(self, layer: str) -> bool:
        return bool(getattr(self.table, "bucket", 0))  # fastText

    def identify(self) -> Identity | None:
        """None for another kind of mapping, which may compute or fetch each vector when asked."""
        if isinstance(self.table, dict):
            matrices = [[self.table[key] for key in self.keys]]
        elif hasattr(self.table, "vectors"):
            matrices = [self.table.vectors, getattr(self.table, "vectors_ngrams", [])]
        else:
            return None
        checksum = Checksum()
        checksum.add("\n".join(self.keys).encode(errors="replace"))
        parts = (
            m[at : at + ROWS_AT_ONCE] for m in matrices for at in range(0, len(m), ROWS_AT_ONCE)
        )
        try:
            with np.errstate(over="ignore"):
                for rows in parts:
                    checksum.add(np.asarray(rows, np.float32).tobytes())
        except (ValueError, TypeError, OverflowError, RuntimeError):
            return None  # they are on a GPU, or one that no task needs is malformed
        return Identity(fingerprint_of([checksum.crcs()]), "table")

    def read(self, keys: Keys, progress: Progress) -> Rows:
        known = [self.keys[position] for position in keys.select(self.keys)]
        vectors = np.empty((len(known), self.dimensions), dtype=np.float32)
        for row, key in enumerate(known):
            vectors[row] = as_vector(key, self.table[key], self.dimensions)
        unknown = keys.unknown_words(known) if self.sees_spelling(LAYER) else []
        composed = {word: self.table[normalize("NFC", word)] for word in unknown}
        return Rows(known, vectors, from_subwords=composed)


def as_vector(word: str, values: Any, dimensions: int | None = None) -> Floats:
    """A copy as float32, because a function may hand back the same buffer each time."""
    if hasattr(values, "detach"):  # a torch tensor, on any device
        values = values.detach().float().cpu().numpy()
    try:
        with np.errstate(over="ignore"):
            vector = np.array(values, dtype=np.float32)
    except (ValueError, TypeError, OverflowError) as error:
        raise InputError(f"The vector of '{word}' is not a row of numbers: {error}") from error
    if vector.size == 0 or vector.size not in vector.shape:
        raise InputError(
            f"The vector of '{word}' has the shape {vector.shape}. It must be one row of numbers."
        )
    if dimensions not in (None, vector.size):
        raise InputError(
            f"The vector of '{word}' has {vector.size} values, but the first one has {dimensions}."
        )
    return vector.ravel()
