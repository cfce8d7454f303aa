"""A matrix in .npy, .npz or .safetensors, with its word list beside it."""

import re
from collections.abc import Sequence

import numpy as np

from probing.arrays import Flags
from probing.sources.base import Extraction, Source
from probing.sources.io.choice import is_named
from probing.sources.io.files import File
from probing.sources.static.array_headers import npy_array, safetensors_matrix
from probing.sources.static.keys import Keys
from probing.sources.static.layered import Layered
from probing.sources.static.rows import Rows
from probing.sources.static.sentences import words_of
from probing.sources.static.source import LAYER, StaticSource
from probing.sources.static.stored_matrix import BFLOAT16, StoredMatrix
from probing.sources.static.word_list import FOUND, WordList, arrays_with, find_word_list
from probing.spec import Options
from probing_data.progress import Progress, silent
from probing_data.task import Target, WholeSentence, word_of


def open_file(file: File, options: Options) -> Source | None:
    """The layers that `embed` saved are one model, for which the first of them stands."""
    matrix = npy_array(file) or safetensors_matrix(file)
    if not (matrix and holds_vectors(matrix)):
        return None
    arrays = arrays_with(file)
    found = _flags(arrays[FOUND], matrix.rows) if FOUND in arrays else None
    container = file.name.rpartition("/")[0]
    if found is None or not container or (options.member and is_named(file.name, options.member)):
        return Matrix(matrix, options, found)
    layers = _layers(arrays, matrix.rows)
    if [layer.file.name for layer in layers.values()][:1] != [file.name]:
        return None
    words = Matrix(matrix, options, found).words
    tables = {name: Matrix(layer, options, found, words) for name, layer in layers.items()}
    if list(tables) == [LAYER]:
        return tables[LAYER]
    return Layered(container, tables)


def holds_vectors(matrix: StoredMatrix) -> bool:
    return matrix.dimensions != 1 and (matrix.dtype.kind in "fiu" or matrix.dtype == BFLOAT16)


def _flags(file: File, rows: int) -> Flags | None:
    array = npy_array(file)
    if array and (array.rows, array.dimensions, array.dtype.kind) == (rows, 1, "b"):
        return array.take(np.arange(rows), silent).ravel().astype(np.bool_)
    return None


def _layers(arrays: dict[str, File], rows: int) -> dict[str, StoredMatrix]:
    names = list(arrays)
    if arrays[FOUND].path:  # unpacked, so the order in which they were saved is lost
        names.sort(key=lambda name: re.sub(r"\d+", lambda number: number[0].zfill(9), name))
    return {
        name: matrix
        for name in names
        if (matrix := npy_array(arrays[name])) and holds_vectors(matrix) and matrix.rows == rows
    }


class Matrix(StaticSource):
    format = "word vectors (matrix and word list)"

    def __init__(
        self,
        matrix: StoredMatrix,
        options: Options,
        found: Flags | None,
        words: WordList | None = None,
    ) -> None:
        super().__init__(matrix.file.name, matrix.dimensions, options, matrix.rows)
        self.matrix = matrix
        self.words = words or find_word_list(matrix.file, matrix.rows)
        self.found = found

    def embed(
        self, targets: Sequence[Target], layers: Sequence[str], progress: Progress
    ) -> Extraction:
        """Where `linspector embed` saved whole sentences, they are looked up as words are."""
        sentences = [
            row
            for row, target in enumerate(targets)
            if isinstance(target, WholeSentence) and len(words_of(target)) > 1
        ]
        if sentences and self.found is not None:
            as_keys = super().embed(list(map(word_of, targets)), layers, progress)
            if as_keys.found[sentences].mean() > 0.5:
                return as_keys
        return super().embed(targets, layers, progress)

    def crcs(self) -> list[bytes]:
        found = [] if self.found is None else [self.found.tobytes()]
        return [self.matrix.file.crcs(), self.words.file.crcs(), *found]

    def read(self, keys: Keys, progress: Progress) -> Rows:
        selected = self.words.select(keys)
        rows = np.array(list(selected), dtype=np.intp)
        return Rows(
            list(selected.values()),
            self.matrix.take(rows, progress),
            [row + 1 for row in selected],
            self.words.notices,
            known=None if self.found is None else self.found[rows],
        )
