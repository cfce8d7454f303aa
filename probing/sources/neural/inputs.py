"""From targets to the batches of pieces that a subword model is run on."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import count
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from probing.arrays import Flags, Indices
from probing.sources.neural.alignment import align
from probing.sources.neural.batching import equal_length_batches
from probing.sources.neural.pieces import Ids, Tokenization
from probing.sources.neural.reading import PieceReading, numbered
from probing.sources.neural.sentences import Prompter, frame, windows
from probing.sources.neural.store import Parts
from probing.sources.pooling import Pool, pooled_positions
from probing.spec import Options, Pooling
from probing_data.errors import InputError
from probing_data.remedies import Remedy
from probing_data.task import Target, WholeSentence, in_running_text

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
    found: Flags  # a word is known if all its pieces are, and a sentence if any is
    too_long: Flags
    max_length: int
    parts: Parts = field(default_factory=dict)  # of the sentences that take several windows

    def reading(self, pooling: Pooling, *, causal: bool = False) -> PieceReading:
        spans = [(row, ids, at) for ids, spans in self.inputs.items() for row, at in spans]
        rows = len(self.found)
        anywhere = {row: (ids[: at[-1] + 1] if causal else ids, *at) for row, ids, at in spans}
        at_first = {row: (ids[at[0]], at[0]) for row, ids, at in spans if pooling != "mean"}
        numbers = numbered(anywhere, rows), numbered(at_first, rows)
        return PieceReading(*numbers, self.too_long, self.max_length, pooling)


def plan_inputs(
    targets: Sequence[Target],
    tokenization: Tokenization,
    options: Options,
    max_length: int,
    *,
    causal: bool = False,
    prompter: Prompter | None = None,
) -> InputPlan:
    max_length = min(max_length, MAX_LENGTH)
    found = np.zeros(len(targets), dtype=np.bool_)
    plan = InputPlan({}, found, found.copy(), max_length)
    _add_words(plan, targets, tokenization, options, max_length, causal)
    _add_sentences(plan, targets, tokenization, options.pooling, max_length, causal, prompter)
    return plan


def _add_words(
    plan: InputPlan,
    targets: Sequence[Target],
    tokenization: Tokenization,
    options: Options,
    max_length: int,
    causal: bool,
) -> None:
    before, after = tokenization.before, () if causal else tokenization.after
    room = max(1, max_length - len(before) - len(after))
    pooled = partial(pooled_positions, pooling=options.pooling)
    words = list(align(targets, tokenization, options.language))
    # A decoder's states do not depend on what follows, so a text is run only up to its last word.
    needed: dict[Ids, int] = defaultdict(int)
    for _, ids, own in words:
        if own:
            needed[ids] = max(needed[ids], pooled(own)[-1] + 1) if causal else len(ids)
    for row, ids, own in words:
        if not own:
            continue
        plan.found[row] = tokenization.unknown not in ids[own[0] : own[-1] + 1]
        plan.too_long[row] = (own[-1] + 1 if causal else len(ids)) > room
        own = [place for place in own if place < own[0] + room]
        spare = room - (own[-1] + 1 - own[0])
        left = max(0, min(own[0] - (spare if causal else spare // 2), len(ids) - room))
        window = ids[left : min(left + room, needed[ids])]
        positions = [len(before) + place - left for place in pooled(own)]
        plan.inputs.setdefault(before + window + after, []).append(TargetSpan(row, positions))


def _add_sentences(
    plan: InputPlan,
    targets: Sequence[Target],
    tokenization: Tokenization,
    pooling: Pooling,
    max_length: int,
    causal: bool,
    prompter: Prompter | None,
) -> None:
    rows = [row for row, target in enumerate(targets) if isinstance(target, WholeSentence)]
    texts = [in_running_text(targets[row]).text for row in rows]
    spare_rows = count(len(targets))
    for row, sentence in zip(rows, frame(texts, tokenization, prompter), strict=True):
        if not (pieces := set(sentence.own) - tokenization.blanks):
            continue
        plan.found[row] = pieces != {tokenization.unknown}
        if (room := max_length - len(sentence.before) - len(sentence.after)) < 1:
            raise InputError(
                f"The model reads {max_length:,} pieces at once, and its special tokens or chat "
                f"template leave no room for a sentence. {Remedy.OMIT_CHAT_TEMPLATE}, or check "
                "the tokenizer's model_max_length."
            )
        plan.too_long[row] = len(sentence.own) > room
        inputs = list(windows(sentence, pooling, room, causal=causal, prompted=bool(prompter)))
        for ids, positions in inputs:
            span = TargetSpan(row if len(inputs) == 1 else next(spare_rows), positions)
            plan.inputs.setdefault(ids, []).append(span)
            if span.row != row:
                plan.parts.setdefault(row, {})[span.row] = len(positions)


def batches_of(inputs: Inputs, tokens: int) -> list[Batch]:
    # Sorted, so that not even rounding depends on the order of the words.
    items = sorted(inputs.items())
    groups = equal_length_batches([len(ids) for ids, _ in items], tokens)
    return [Batch.of([items[member] for member in members]) for members in groups]
