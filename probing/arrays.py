"""The kinds of array that the engine passes around, and how a report keeps flags."""

from base64 import b64decode, b64encode
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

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
