"""Noticing when many texts get one and the same vector, which no probe can tell apart."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence

import numpy as np

from probing.arrays import Flags
from probing.schema import Notice
from probing.sources.neural.inputs import InputPlan
from probing.sources.neural.pieces import Ids
from probing.spec import Pooling
from probing_data.task import Target, WholeSentence, word_of

MANY = 0.1  # of the known words
EXAMPLES = 5
EXAMPLE_LENGTH = 80
EMBEDDINGS = "hidden.0"


def shared_vectors(
    plan: InputPlan,
    targets: Sequence[Target],
    layers: Sequence[str],
    pooling: Pooling,
    *,
    causal: bool = False,
) -> tuple[Notice, ...]:
    """Judged by what is read from which input, since equal vectors may differ by rounding."""
    whole = np.array([isinstance(target, WholeSentence) for target in targets], np.bool_)
    return tuple(
        notice
        for noun, rows in (("word", ~whole), ("sentence", whole))
        if rows.any()
        and (notice := _shared(plan, targets, plan.found & rows, noun, layers, pooling, causal))
    )


def _shared(
    plan: InputPlan,
    targets: Sequence[Target],
    judged: Flags,
    noun: str,
    layers: Sequence[str],
    pooling: Pooling,
    causal: bool,
) -> Notice | None:
    def in_any_layer(ids: Ids, positions: Sequence[int]) -> Hashable:
        return ids[: positions[-1] + 1] if causal else ids, *positions

    def in_embeddings(ids: Ids, positions: Sequence[int]) -> Hashable:
        return ids[positions[0]], positions[0]

    known = int(judged.sum())
    groups, where = _groups(plan, targets, judged, in_any_layer), "every layer"
    if sum(map(len, groups)) < MANY * known and pooling != "mean" and EMBEDDINGS in layers:
        groups, where = _groups(plan, targets, judged, in_embeddings), EMBEDDINGS
    if not groups or (count := sum(map(len, groups))) < MANY * known:
        return None
    largest = max(groups, key=len)
    cause = (
        "The tokenizer gives them the same pieces."
        if pooling == "mean"
        else f"Their {pooling} piece is the same: mean pooling would use all their pieces."
    )
    text = (
        f"In {where}, {count:,} of the {known:,} known {noun}s have the same vector as another "
        f"{noun}, and as many as {len(largest):,} share one, so no probe can tell them apart. "
        f"{cause}"
    )
    examples = sorted({word_of(targets[row]) for row in largest})[:EXAMPLES]
    return Notice("shared-vectors", text, tuple(each[:EXAMPLE_LENGTH] for each in examples))


def _groups(
    plan: InputPlan,
    targets: Sequence[Target],
    judged: Flags,
    key: Callable[[Ids, Sequence[int]], Hashable],
) -> list[list[int]]:
    """The rows with an equal `key`, where they are not all the same word."""
    groups = defaultdict(list)
    for ids, spans in plan.inputs.items():
        for row, positions in spans:
            if row < len(judged) and judged[row]:  # later rows are windows of a sentence
                groups[key(ids, positions)].append(row)
    several = (rows for rows in groups.values() if len(rows) > 1)
    return [rows for rows in several if len({word_of(targets[row]) for row in rows}) > 1]
