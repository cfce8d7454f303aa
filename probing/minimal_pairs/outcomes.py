"""What a model makes of each pair of a set."""

from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile
from math import isnan
from operator import eq
from typing import Self

import numpy as np
from numpy.typing import NDArray

from probing.arrays import Flags
from probing.schema import Notice
from probing.sources.base import Session
from probing.sources.neural.pieces import Ids
from probing_data.minimal_pairs.pair import PairSet
from probing_data.progress import Progress

TOO_LONG = "pairs that are longer than the model reads"
NO_PIECES = "pairs with a sentence that the tokenizer drops altogether"
UNKNOWN = "pairs that differ in text which the tokenizer cannot spell"


@dataclass(frozen=True)
class Outcomes:
    """Each has a value for each pair."""

    good: tuple[float, ...]  # the sentence's log-probability, or NaN
    bad: tuple[float, ...]
    left_out: tuple[str | None, ...]  # why the scores say nothing about the pair
    notices: tuple[Notice, ...]

    @classmethod
    def of(cls, session: Session, pair_set: PairSet, progress: Progress) -> Self:
        texts = [text for pair in pair_set.pairs for text in (pair.good, pair.bad)]
        scores = session.log_probabilities(texts, progress)
        values, pieces = tuple(scores.values), scores.pieces

        def why_not(at: int) -> str | None:
            if not (pieces[at] and pieces[at + 1]):
                return NO_PIECES
            if isnan(values[at] + values[at + 1]):
                return TOO_LONG
            differs = texts[at] != texts[at + 1]
            is_unknown = scores.unknown in _difference(pieces[at], pieces[at + 1])
            return UNKNOWN if differs and is_unknown else None

        left_out = tuple(map(why_not, range(0, len(texts), 2)))
        return cls(values[::2], values[1::2], left_out, scores.notices)

    @cached_property
    def covered(self) -> Flags:
        return np.array([reason is None for reason in self.left_out])

    @cached_property
    def margins(self) -> NDArray[np.float64]:
        """How far the good sentence is ahead."""
        return np.subtract(self.good, self.bad)

    @cached_property
    def right(self) -> Flags:
        return np.asarray(self.covered & (self.margins > 0))


def _difference(one: Ids, other: Ids) -> Ids:
    """The pieces between their common start and end. If they are equal, it may be in any."""
    if one == other:
        return one
    start = _shared(one, other)
    one, other = one[start:][::-1], other[start:][::-1]
    end = _shared(one, other)
    return (*one[end:], *other[end:])


def _shared(one: Ids, other: Ids) -> int:
    """How many pieces they start with alike."""
    return len([*takewhile(bool, map(eq, one, other))])
