"""A quick first test of which lines of a text are in a set. It makes no object for a line."""

import hashlib
from collections.abc import Iterable

import numpy as np

from probing.arrays import Indices

SLOTS = 1 << 22  # with 100,000 members, one in forty other lines passes
_WEIGHTS = np.frombuffer(hashlib.shake_128().digest(4 << 16), np.uint32)


class LineFilter:
    """A Bloom filter with one hash. It passes all of its `members`, and a few other lines."""

    def __init__(self, members: Iterable[str]) -> None:
        self._is_taken = np.zeros(SLOTS, np.bool_)
        self._is_taken[_slots("\n".join(members))] = True

    def passing(self, text: str) -> list[int]:
        """The positions of those lines."""
        positions: list[int] = self._is_taken.take(_slots(text)).nonzero()[0].tolist()
        return positions


def _slots(text: str) -> Indices:
    """A line's hash is the sum of a random weight for each two bytes in a row."""
    data = f"\n{text}\n".encode(errors="surrogatepass")
    pairs = np.ndarray(len(data) - 1, np.uint16, data, strides=1)
    starts = (np.frombuffer(data, np.uint8, len(pairs)) == ord("\n")).nonzero()[0]
    slots: Indices = np.add.reduceat(_WEIGHTS.take(pairs), starts, dtype=np.uint32) % SLOTS
    return slots
