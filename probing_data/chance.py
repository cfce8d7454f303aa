"""Random choices that are the same on every machine and in every version of Python."""

from collections.abc import Iterable, Sequence
from functools import partial
from hashlib import blake2b
from itertools import islice
from random import Random
from typing import TypeVar

T = TypeVar("T")


def lot(text: str, seed: int) -> float:
    """A number from 0 up to 1 that depends on nothing but the text and the seed."""
    digest = blake2b(f"{seed}:{text}".encode(), digest_size=6).digest()
    return int.from_bytes(digest) / 2**48


class Chance:
    """Of `Random`, only `random()` is promised to stay the same, so all else is made from it."""

    def __init__(self, purpose: str, seed: int) -> None:
        self.random = Random(int(lot(purpose, seed) * 2**48)).random
        self._stream = iter(self.random, None)

    def draws(self, count: int) -> list[float]:
        return list(islice(self._stream, count))

    def pick(self, items: Sequence[T]) -> T:
        return items[int(self.random() * len(items))]

    def shuffled(self, items: Iterable[T]) -> list[T]:
        # `next` takes the item for its default, which an endless stream never needs.
        return sorted(items, key=partial(next, self._stream))
