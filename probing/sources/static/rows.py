"""The rows that a reader keeps of a table."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from probing.arrays import Flags, Floats
from probing.schema import Notice


@dataclass(frozen=True)
class Rows:
    """In the file's order, where that decides a match. A malformed row is all NaN."""

    keys: Sequence[str]
    vectors: Floats
    places: Sequence[int] = ()  # counted from 1, to name damaged rows by
    notices: Sequence[Notice] = ()
    from_subwords: Mapping[str, Floats] = field(default_factory=dict)  # by word that has no key
    known: Flags | None = None  # where a table also has rows for words that its model lacked


class KeptRows:
    """Gathers rows one at a time. Duplicates are dropped, so memory follows the words."""

    def __init__(self, dimensions: int) -> None:
        self._dimensions = dimensions
        self._malformed = np.full(dimensions, np.nan, dtype="<f4").tobytes()
        self._values = bytearray()
        self._keys: list[str] = []
        self._places: list[int] = []
        self._last_row: dict[str, int] = {}

    def add(self, key: str, values: bytes | None, place: int) -> None:
        """`values` are packed float32, or None for a malformed row."""
        values = values or self._malformed
        if (row := self._last_row.get(key)) is not None:
            earlier = self._values[row * len(values) : (row + 1) * len(values)]
            if _is_finite(earlier) or not _is_finite(values):
                return
        self._last_row[key] = len(self._keys)
        self._keys.append(key)
        self._places.append(place)
        self._values += values

    def __len__(self) -> int:
        return len(self._keys)

    def rows(self, notices: Sequence[Notice] = (), among: slice = slice(None)) -> Rows:
        """No row can be added after this."""
        vectors = np.frombuffer(self._values, dtype="<f4").reshape(-1, self._dimensions)
        return Rows(self._keys[among], vectors[among], self._places[among], notices)


def joined_rows(parts: Sequence[Rows], above: Sequence[int], notices: Sequence[Notice]) -> Rows:
    """`above` has the number of places before each of the `parts`."""
    keys = [key for part in parts for key in part.keys]
    places = [at + place for part, at in zip(parts, above, strict=False) for place in part.places]
    vectors = np.concatenate([part.vectors for part in parts]) if parts[1:] else parts[0].vectors
    return Rows(keys, vectors, places, notices)


def _is_finite(values: bytes | bytearray) -> bool:
    return bool(np.isfinite(np.frombuffer(values, dtype="<f4")).all())


def row_count_notice(name: str, promised: int | None, counted: int) -> list[Notice]:
    if promised is None or promised == counted:
        return []
    text = f"The header of {name} promises {promised:,} rows, but the file has {counted:,}."
    if counted < promised:
        text += (
            " If you did not shorten it on purpose, it is incomplete and the scores are too low."
        )
    return [Notice("row-count", text)]
