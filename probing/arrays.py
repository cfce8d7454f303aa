"""The kinds of array that the engine passes around, and how a report keeps flags."""

from base64 import b64decode, b64encode
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from probing_data.errors import InputError

Floats: TypeAlias = NDArray[np.float32]
Indices: TypeAlias = NDArray[np.intp]
Labels: TypeAlias = NDArray[Any]  # the positions of classes, or numbers
Flags: TypeAlias = NDArray[np.bool_]


def pack_flags(flags: Flags) -> str:
    """One bit a row, in base64."""
    return b64encode(np.packbits(flags).tobytes()).decode()


def unpack_flags(text: str, rows: int) -> Flags:
    packed = np.frombuffer(b64decode(text, validate=True), np.uint8)
    if len(packed) != (rows + 7) // 8:
        raise ValueError(f"its outcomes are not those of {rows:,} test rows")
    return np.unpackbits(packed, count=rows).astype(np.bool_)


def as_matrix(given: Any, name: str) -> Floats:
    """A user's array or tensor, on any device, checked. `name` is what an error calls it."""
    if hasattr(given, "detach"):
        given = given.detach().float().cpu().numpy()
    try:
        matrix = np.asarray(given)
        if matrix.dtype.kind not in "biuf":
            raise TypeError(matrix.dtype)
    except (TypeError, ValueError, RuntimeError) as error:
        raise InputError(f"{name} must be one array or tensor of real numbers.") from error
    if matrix.ndim != 2 or not matrix.size:
        hint = " Pool over the tokens first, or pick one of them." if matrix.ndim > 2 else ""
        raise InputError(f"{name} must be rows × dimensions, not of shape {matrix.shape}.{hint}")
    with np.errstate(over="ignore"):
        matrix = matrix.astype(np.float32, copy=False)
    if not (finite := np.isfinite(matrix).all(axis=1)).all():
        raise InputError(f"{name} must be finite, and row {finite.argmin()} has NaN or infinity.")
    return matrix
