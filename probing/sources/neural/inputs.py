"""From targets to the batches of pieces that a subword model is run on."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from probing.arrays import Flags, Indices
from probing.schema import Notice
from probing.sources.neural.alignment import align
from probing.sources.neural.batching import equal_length_batches
from probing.sources.neural.pieces import Ids, Tokenization
from probing.sources.pooling import Pool, pooled_positions
from probing.spec import Options
from probing_data.task import Target

MAX_LENGTH = 2048  # of an input, even if the model takes more: attention's cost is quadratic


class TargetSpan(NamedTuple):
    """A target's vector is the mean of the states at these positions."""

    row: int
    positions: Sequence[int]


Inputs: TypeAlias = dict[Ids, list[TargetSpan]]
"""Each distinct input, special tokens included, and the targets in it."""


@dataclass(frozen=True)
class Batch:
    ids: NDArray[np.int64]  # inputs × length
    rows: Indices  # of the targets that are read
    pool: Pool  # their spans in the flattened `ids`
    sees: Flags | None = None  # inputs × length × length, for inputs that are trees

    @classmethod
    def of(
        cls, inputs: Sequence[tuple[Ids, Iterable[TargetSpan]]], sees: Flags | None = None
    ) -> "Batch":
        rows, flat_spans = [], []
        for number, (ids, spans) in enumerate(inputs):
            for row, positions in spans:
                rows.append(row)
                flat_spans.append([number * len(ids) + position for position in positions])
        matrix = np.array([ids for ids, _ in inputs], dtype=np.int64)
        return cls(matrix, np.array(rows), Pool(flat_spans), sees)


@dataclass(frozen=True)
class InputPlan:
    inputs: Inputs
    found: Flags  # the targets that are known: those with pieces, none of them unknown
    notices: tuple[Notice, ...]


def plan_inputs(
    targets: Sequence[Target],
    tokenization: Tokenization,
    options: Options,
    max_length: int,
    *,
    causal: bool = False,
) -> InputPlan:
    before, after = tokenization.before, () if causal else tokenization.after
    max_length = min(max_length, MAX_LENGTH)
    room = max(1, max_length - len(before) - len(after))
    pooled = partial(pooled_positions, pooling=options.pooling)
    words = list(align(targets, tokenization, options.language))
    # A decoder's states do not depend on what follows, so a text is run only up to its last word.
    needed: dict[Ids, int] = defaultdict(int)
    for _, ids, own in words:
        if own:
            needed[ids] = max(needed[ids], pooled(own)[-1] + 1) if causal else len(ids)
    inputs: Inputs = defaultdict(list)
    found = np.zeros(len(targets), dtype=np.bool_)
    cut = 0
    for row, ids, own in words:
        if not own:
            continue
        found[row] = tokenization.unknown not in ids[own[0] : own[-1] + 1]
        cut += (own[-1] + 1 if causal else len(ids)) > room
        own = [place for place in own if place < own[0] + room]
        spare = room - (own[-1] + 1 - own[0])
        left = max(0, min(own[0] - (spare if causal else spare // 2), len(ids) - room))
        window = ids[left : min(left + room, needed[ids])]
        positions = [len(before) + place - left for place in pooled(own)]
        inputs[before + window + after].append(TargetSpan(row, positions))
    notices = (_too_long(cut, len(targets), max_length),) if cut else ()
    return InputPlan(dict(inputs), found, notices)


def _too_long(count: int, total: int, max_length: int) -> Notice:
    return Notice(
        "long-text",
        f"The text of {count:,} of the {total:,} words is longer than the {max_length:,} pieces "
        "that are read at once. Each of them was encoded in a window of that length, without the "
        "rest of its text.",
    )


def batches_of(inputs: Inputs, tokens: int) -> list[Batch]:
    # Sorted, so that not even rounding depends on the order of the words.
    items = sorted(inputs.items())
    groups = equal_length_batches([len(ids) for ids, _ in items], tokens)
    return [Batch.of([items[member] for member in members]) for members in groups]
