"""From targets to the batches of pieces that a subword model is run on."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import accumulate, chain
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from probing.arrays import Flags, Indices
from probing.options import Pooling
from probing.sources.neural.batching import equal_length_batches, group_by_sentence
from probing.sources.neural.pieces import Ids, Tokenization
from probing_data.task import Target

MAX_LENGTH = 2048  # of an input, even if the model takes more: attention's cost is quadratic


class Reading(NamedTuple):
    """A target's vector is the mean of the states at these positions."""

    row: int
    positions: Sequence[int]


Inputs: TypeAlias = dict[Ids, list[Reading]]
"""Each distinct input, special tokens included, and what is read from it."""


@dataclass(frozen=True)
class Batch:
    ids: NDArray[np.int64]  # inputs × length
    rows: Indices  # of the targets that are read
    pieces: Indices  # the positions in the flattened `ids` to read, target after target
    offsets: Indices  # where each target's positions start in `pieces`
    sees: Flags | None = None  # inputs × length × length, for inputs that are trees

    @classmethod
    def of(
        cls, inputs: Sequence[tuple[Ids, Iterable[Reading]]], sees: Flags | None = None
    ) -> "Batch":
        rows, pieces, offsets = [], list[int](), []
        for number, (ids, readings) in enumerate(inputs):
            for row, positions in readings:
                rows.append(row)
                offsets.append(len(pieces))
                pieces += [number * len(ids) + position for position in positions]
        matrix = np.array([ids for ids, _ in inputs], dtype=np.int64)
        return cls(matrix, np.array(rows), np.array(pieces), np.array(offsets), sees)


def plan_inputs(
    targets: Sequence[Target],
    tokenization: Tokenization,
    pooling: Pooling,
    max_length: int,
    *,
    causal: bool = False,
) -> tuple[Inputs, Flags]:
    """The inputs, and which targets are known: those with pieces, none of them unknown."""
    sentences = group_by_sentence(targets)
    words = list(dict.fromkeys(word for sentence in sentences for word in sentence.words))
    pieces_of = dict(zip(words, tokenization.split(words), strict=True))
    before, after = tokenization.before, () if causal else tokenization.after
    room = max(1, min(max_length, MAX_LENGTH) - len(before) - len(after))
    inputs: Inputs = defaultdict(list)
    found = np.zeros(len(targets), dtype=np.bool_)
    for sentence in sentences:
        pieces = [pieces_of[word] for word in sentence.words]
        starts = [0, *accumulate(map(len, pieces))]
        # A decoder's states do not depend on what follows, so that is left out.
        ids = tuple(chain.from_iterable(pieces[: max(sentence.positions) + 1 if causal else None]))
        for row, position in zip(sentence.rows, sentence.positions, strict=True):
            if not (own := pieces[position]):
                continue
            found[row] = tokenization.unknown not in own
            size = min(len(own), room)
            spare = room - size
            left = starts[position] - (spare if causal else spare // 2)
            left = max(0, min(left, len(ids) - room))
            start = len(before) + starts[position] - left
            positions = range(start, start + size)
            kept = {"mean": positions, "first": positions[:1], "last": positions[-1:]}[pooling]
            inputs[before + ids[left : left + room] + after].append(Reading(row, kept))
    return dict(inputs), found


def batches_of(inputs: Inputs, tokens: int) -> list[Batch]:
    # Sorted, so that not even rounding depends on the order of the words.
    items = sorted(inputs.items())
    groups = equal_length_batches([len(ids) for ids, _ in items], tokens)
    return [Batch.of([items[member] for member in members]) for members in groups]
