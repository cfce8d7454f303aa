"""A quicker way to run a model is used only if it gives the plain way's vectors on a sample."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import count

import numpy as np
import torch

from probing.arrays import Floats
from probing.sources.neural.inputs import Batch, Inputs, TargetSpan, batches_of
from probing.sources.neural.pieces import Ids
from probing.sources.transformer.network import Network
from probing.sources.transformer.turns import in_turns

PIECES_OF_A_LENGTH = 64
MAX_LENGTH = 128


def sample_of(inputs: Inputs) -> list[Ids]:
    """Some of the shortest inputs, of the middling and of the longest, whatever their order."""
    by_length = defaultdict(list)
    for ids in sorted(inputs):
        by_length[min(len(ids), MAX_LENGTH)].append(ids[:MAX_LENGTH])
    lengths = sorted(min(len(ids), MAX_LENGTH) for ids in inputs)
    sample = []
    for length in sorted({lengths[0], lengths[len(lengths) // 2], lengths[-1]}):
        alike, size = by_length[length], max(1, PIECES_OF_A_LENGTH // length)
        sample += alike[:: max(1, len(alike) // size)][:size]
    return sample


def at_every_position(sample: Sequence[Ids], margins: tuple[int, int] = (0, 0)) -> Inputs:
    """Inputs that are read at each position, but for the `margins` at their start and end."""
    before, after = margins
    rows = count()
    return {
        ids: [TargetSpan(next(rows), [position]) for position in range(before, len(ids) - after)]
        for ids in dict.fromkeys(sample)
    }


def states_of(network: Network, batches: Sequence[Batch]) -> list[Floats]:
    """A matrix for each of the network's layers, in the order of the rows."""
    order = np.concatenate([batch.rows for batch in batches]).argsort()
    # Weights that are read a block at a time are then read once for all the batches.
    each = in_turns if network.is_streamed else map
    layers = zip(*(vectors.values() for vectors in each(network.vectors, batches)), strict=True)
    return [np.concatenate(parts)[order] for parts in layers]


class ExactStates:
    """The plain way's states in float32. The trials have inputs in common, and each is run once."""

    def __init__(self, network: Network, tokens: int) -> None:
        self._network = network
        self._tokens = tokens
        self._known: dict[Ids, list[Floats]] = {}  # for each layer, length × width

    def of(self, trial: Inputs) -> list[Floats]:
        """As `states_of`, for inputs from `at_every_position`."""
        if new := at_every_position([ids for ids in trial if ids not in self._known]):
            states = states_of(self._network.in_float32, batches_of(new, self._tokens))
            for ids, spans in new.items():
                self._known[ids] = [layer[[span.row for span in spans]] for layer in states]
        parts = [
            [layer[[span.positions[0] for span in spans]] for layer in self._known[ids]]
            for ids, spans in trial.items()
        ]
        return [np.concatenate(layer) for layer in zip(*parts, strict=True)]


def lowest_cosine(layers: Sequence[Floats], others: Sequence[Floats]) -> float:
    lowest = []
    for one, other in zip(layers, others, strict=True):
        cosines = torch.cosine_similarity(torch.from_numpy(one), torch.from_numpy(other))
        lowest.append(np.where((one == other).all(axis=1), 1, cosines.numpy()).min())
    return float(np.min(lowest))
