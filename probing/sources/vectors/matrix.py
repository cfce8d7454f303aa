"""A matrix in .npy, .npz or .safetensors, with its word list beside it."""

import numpy as np

from probing.options import Options
from probing.sources.files import File
from probing.sources.vectors.array_headers import npy_array, safetensors_matrix
from probing.sources.vectors.keys import Keys
from probing.sources.vectors.rows import Rows
from probing.sources.vectors.static import StaticSource
from probing.sources.vectors.stored_matrix import BFLOAT16, StoredMatrix
from probing.sources.vectors.word_list import find_word_list
from probing_data.progress import Progress


def open_file(file: File, options: Options) -> "Matrix | None":
    matrix = npy_array(file) or safetensors_matrix(file)
    return Matrix(matrix, options) if matrix and holds_vectors(matrix) else None


def holds_vectors(matrix: StoredMatrix) -> bool:
    return matrix.dimensions != 1 and (matrix.dtype.kind in "fiu" or matrix.dtype == BFLOAT16)


class Matrix(StaticSource):
    format = "word vectors (matrix and word list)"

    def __init__(self, matrix: StoredMatrix, options: Options) -> None:
        super().__init__(matrix.file.name, matrix.dimensions, options, matrix.rows)
        self.matrix = matrix
        self.words = find_word_list(matrix.file, matrix.rows)

    def read(self, keys: Keys, progress: Progress) -> Rows:
        selected = self.words.select(keys)
        vectors = self.matrix.take(np.array(list(selected), dtype=np.intp), progress)
        return Rows(list(selected.values()), vectors, [row + 1 for row in selected])
