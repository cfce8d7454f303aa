"""Vectors that a Python program already holds: a mapping, gensim's KeyedVectors or a function."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from probing.arrays import Floats
from probing.lookup import Lookup
from probing.options import Options
from probing.sources.vectors.static import Rows, StaticSource
from probing_data.errors import InputError
from probing_data.progress import Progress


def open_object(model: Any, options: Options) -> StaticSource | None:
    model = getattr(model, "wv", model)  # a whole gensim model
    if hasattr(model, "index_to_key"):
        return MappedVectors(type(model).__name__, model.index_to_key, model.__getitem__, options)
    if isinstance(model, Mapping):
        return MappedVectors(type(model).__name__, list(model), model.__getitem__, options)
    return None


class MappedVectors(StaticSource):
    format = "word vectors (in memory)"

    def __init__(
        self, name: str, keys: Sequence[Any], vector_of: Callable[[str], Any], options: Options
    ) -> None:
        self.keys = [key for key in keys if isinstance(key, str)]
        if not self.keys:
            raise InputError(f"The {name} has no words. Its keys must be strings.")
        self.vector_of = vector_of
        super().__init__(name, np.size(vector_of(self.keys[0])), options)

    def read(self, lookup: Lookup, progress: Progress) -> Rows:
        keys = [self.keys[position] for position in lookup.select(self.keys)]
        return Rows(keys, as_matrix(keys, [self.vector_of(key) for key in keys], self.dimensions))


def as_matrix(words: Sequence[str], vectors: Sequence[Any], dimensions: int) -> Floats:
    """The vectors as rows, or an error that names the first one that does not fit."""
    matrix = np.empty((len(words), dimensions), dtype=np.float32)
    for row, (word, vector) in enumerate(zip(words, vectors, strict=True)):
        try:
            matrix[row] = np.asarray(vector, dtype=np.float32).reshape(dimensions)
        except (ValueError, TypeError, RuntimeError) as error:
            raise InputError(
                f"The vector of '{word}' is not {dimensions} numbers, as the first one is: {error}"
            ) from error
    return matrix
