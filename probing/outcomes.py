"""A yes or no for each test row, as a report keeps it: one bit a row, in base64."""

from base64 import b64decode, b64encode

import numpy as np

from probing.arrays import Flags


def pack(flags: Flags) -> str:
    return b64encode(np.packbits(flags).tobytes()).decode()


def unpack(text: str, rows: int) -> Flags:
    packed = np.frombuffer(b64decode(text, validate=True), np.uint8)
    if len(packed) != (rows + 7) // 8:
        raise ValueError(f"its outcomes are not those of {rows:,} test rows")
    return np.unpackbits(packed, count=rows).astype(np.bool_)
