"""How each target was read, and the notices that follow from it for any choice of targets.

One is that many texts get the same vector, which no probe can tell apart.
"""

from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import count

import numpy as np

from probing.arrays import Flags, Indices
from probing.schema import Notice
from probing.spec import Pooling
from probing_data.task import Target, WholeSentence, word_of

MANY = 0.1  # of the known words
EXAMPLES = 5
EXAMPLE_LENGTH = 80
EMBEDDINGS = "hidden.0"
KINDS = ("long-text", "shared-vectors")  # of these notices
ALONE = -1  # a target that is in no input, or in several


@dataclass(frozen=True)
class PieceReading:
    """Equal numbers mean equal vectors, though the vectors themselves may differ by rounding."""

    in_any_layer: Indices
    in_embeddings: Indices
    too_long: Flags
    max_length: int
    pooling: Pooling

    def of_rows(self, rows: Indices) -> "PieceReading":
        return replace(
            self,
            in_any_layer=self.in_any_layer[rows],
            in_embeddings=self.in_embeddings[rows],
            too_long=self.too_long[rows],
        )

    def notices(
        self, targets: Sequence[Target], found: Flags, layers: Sequence[str]
    ) -> tuple[Notice, ...]:
        whole = np.array([isinstance(target, WholeSentence) for target in targets], np.bool_)
        kinds = ("word", ~whole), ("sentence", whole)
        long = [self._long(noun, rows) for noun, rows in kinds]
        shared = [self._shared(noun, found & rows, targets, layers) for noun, rows in kinds]
        return tuple(filter(None, long + shared))

    def _long(self, noun: str, rows: Flags) -> Notice | None:
        if not (cut := int(self.too_long[rows].sum())):
            return None
        how = "in a window of that length, without the rest of its text"
        if noun == "sentence" and self.pooling == "mean":
            how = (
                "in one window of that length after another, and its vector is the mean over all "
                "of them"
            )
        elif noun == "sentence":
            how = f"in its {self.pooling} window of that length, without the rest of its text"
        return Notice(
            "long-text",
            f"The text of {cut:,} of the {int(rows.sum()):,} {noun}s is longer than the "
            f"{self.max_length:,} pieces that are read at once. Each of them was encoded {how}.",
        )

    def _shared(
        self, noun: str, judged: Flags, targets: Sequence[Target], layers: Sequence[str]
    ) -> Notice | None:
        known = int(judged.sum())
        groups, where = _groups(self.in_any_layer, judged, targets), "every layer"
        if sum(map(len, groups)) < MANY * known and self.pooling != "mean" and EMBEDDINGS in layers:
            groups, where = _groups(self.in_embeddings, judged, targets), EMBEDDINGS
        if not groups or (shared := sum(map(len, groups))) < MANY * known:
            return None
        largest = max(groups, key=len)
        cause = (
            "The tokenizer gives them the same pieces."
            if self.pooling == "mean"
            else f"Their {self.pooling} piece is the same: mean pooling would use all their pieces."
        )
        text = (
            f"In {where}, {shared:,} of the {known:,} known {noun}s have the same vector as "
            f"another {noun}, and as many as {len(largest):,} share one, so no probe can tell them "
            f"apart. {cause}"
        )
        examples = sorted({word_of(targets[row]) for row in largest})[:EXAMPLES]
        return Notice("shared-vectors", text, tuple(each[:EXAMPLE_LENGTH] for each in examples))


def numbered(keys: Mapping[int, Hashable], rows: int) -> Indices:
    """One number for each distinct key. Rows past the last are windows of a sentence."""
    numbers: defaultdict[Hashable, int] = defaultdict(count().__next__)
    return np.array([numbers[keys[row]] if row in keys else ALONE for row in range(rows)], np.intp)


def _groups(numbers: Indices, judged: Flags, targets: Sequence[Target]) -> list[list[int]]:
    """The rows with an equal number, where they are not all the same word."""
    groups = defaultdict(list)
    rows = np.flatnonzero(judged & (numbers != ALONE))
    for row, number in zip(rows.tolist(), numbers[rows].tolist(), strict=True):
        groups[number].append(row)
    several = (rows for rows in groups.values() if len(rows) > 1)
    return [rows for rows in several if len({word_of(targets[row]) for row in rows}) > 1]
