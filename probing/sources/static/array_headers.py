"""Finding the matrix in a .npy or .safetensors file."""

import io
import json
import tokenize
import warnings
from typing import Any

import numpy as np
from numpy.lib import format as npy

from probing.sources.io.files import CutShortError, File, damaged
from probing.sources.static.stored_matrix import BFLOAT16, StoredMatrix

_SAFETENSORS_TYPES: dict[str, Any] = {
    "F64": "<f8",
    "F32": "<f4",
    "F16": "<f2",
    "BF16": BFLOAT16,
    "I8": "i1",
}


def npy_array(file: File) -> StoredMatrix | None:
    """A .npy file's array, if it has one or two axes. One axis is taken as one column."""
    if not file.head.startswith(npy.MAGIC_PREFIX):
        return None
    head = io.BytesIO(file.head)
    try:
        with warnings.catch_warnings(action="ignore"):
            is_old = npy.read_magic(head) == (1, 0)
            read_header = npy.read_array_header_1_0 if is_old else npy.read_array_header_2_0
            shape, by_column, dtype = read_header(head)
    except (ValueError, TypeError, SyntaxError, RecursionError, tokenize.TokenError) as error:
        if b"\n" not in file.head[10:]:
            raise CutShortError(file.name, "it ends inside NumPy's header") from error
        raise damaged(file.name, "NumPy's header cannot be read") from error
    if len(shape) not in (1, 2):
        return None
    rows, dimensions = (*shape, 1)[:2]
    return StoredMatrix(file, head.tell(), rows, dimensions, dtype, by_column)


def safetensors_matrix(file: File) -> StoredMatrix | None:
    """The one matrix of a safetensors file. With more of them, it holds a network's weights."""
    start = 8 + int.from_bytes(file.head[:8], "little")
    if file.head[8:9] != b"{" or start > 100_000_000:
        return None
    if start > len(file.head):
        if file.head_is_whole:
            raise CutShortError(file.name, "it ends inside its list of tensors")
        return None
    try:
        tensors = json.loads(file.head[8:start])
        tensors.pop("__metadata__", None)
        matrices = [tensor for tensor in tensors.values() if len(tensor["shape"]) > 1]
        if len(matrices) != 1 or len(matrices[0]["shape"]) > 2:
            return None
        return _described(file, start, matrices[0])
    except (ValueError, TypeError, KeyError, OverflowError, RecursionError) as error:
        raise damaged(file.name, "its list of tensors cannot be read") from error


def _described(file: File, start: int, tensor: dict[str, Any]) -> StoredMatrix | None:
    if tensor["dtype"] not in _SAFETENSORS_TYPES:
        return None
    dtype = np.dtype(_SAFETENSORS_TYPES[tensor["dtype"]])
    rows, dimensions, first, last = map(int, (*tensor["shape"], *tensor["data_offsets"]))
    if first < 0 or last - first != rows * dimensions * dtype.itemsize:
        raise ValueError("the size does not fit the shape")
    return StoredMatrix(file, start + first, rows, dimensions, dtype)
