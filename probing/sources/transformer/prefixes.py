"""Running the pieces that a decoder's inputs start with once, for all that share them.

Inputs are merged into a tree, which is laid out as one sequence. A mask lets each piece see only
its ancestors, and its position is its depth, so its state is what it would be in its own input.
"""

from contextlib import suppress
from dataclasses import dataclass, field

import numpy as np

from probing.arrays import Floats
from probing.sources.neural.inputs import Batch, Inputs, Reading, batches_of
from probing.sources.neural.pieces import Ids
from probing.sources.transformer.network import Network

NODES = 128  # in a tree: more would share more, but attention's cost is quadratic
MAX_LENGTH = 32  # of an input that goes into a tree; longer ones have little in common
TRIAL_INPUTS = 12


@dataclass
class _Tree:
    paths: dict[Ids, int] = field(default_factory=dict)  # each prefix, and its place
    readings: list[Reading] = field(default_factory=list)

    def add(self, ids: Ids, readings: list[Reading]) -> bool:
        """False if it does not fit."""
        prefixes = [ids[:end] for end in range(1, len(ids) + 1)]
        if len(self.paths) + sum(prefix not in self.paths for prefix in prefixes) > NODES:
            return False
        places = [self.paths.setdefault(prefix, len(self.paths)) for prefix in prefixes]
        self.readings += [Reading(row, [places[i] for i in own]) for row, own in readings]
        return True


def decoder_batches(network: Network, inputs: Inputs, tokens: int) -> list[Batch]:
    short = {ids: readings for ids, readings in inputs.items() if len(ids) <= MAX_LENGTH}
    if not short or not _takes_trees(network, short, tokens):
        return batches_of(inputs, tokens)
    long = {ids: readings for ids, readings in inputs.items() if ids not in short}
    return _tree_batches(short, tokens) + batches_of(long, tokens)


def _takes_trees(network: Network, inputs: Inputs, tokens: int) -> bool:
    """Not every decoder obeys a mask and positions: recurrent ones and ALiBi do not."""
    longest = sorted(inputs, key=lambda ids: (len(ids), ids))[-TRIAL_INPUTS:]
    trial = {ids: [Reading(row, [len(ids) - 1])] for row, ids in enumerate(longest)}

    def run(batches: list[Batch]) -> Floats:
        vectors = [[*network.vectors(batch).values()][-1] for batch in batches]
        return np.concatenate(vectors)[np.concatenate([batch.rows for batch in batches]).argsort()]

    if network.takes("position_ids"):
        expected = run(batches_of(trial, tokens))
        with suppress(RuntimeError, ValueError, IndexError, TypeError, AssertionError):
            error = np.linalg.norm(run(_tree_batches(trial, tokens)) - expected, axis=1)
            return bool((error <= network.rounding * np.linalg.norm(expected, axis=1)).all())
    return False


def _tree_batches(inputs: Inputs, tokens: int) -> list[Batch]:
    trees: list[_Tree] = []
    for ids, readings in sorted(inputs.items()):
        while not (trees and trees[-1].add(ids, readings)):
            trees.append(_Tree())
    size = max(1, tokens // NODES)
    return [_batch(trees[start : start + size]) for start in range(0, len(trees), size)]


def _batch(trees: list[_Tree]) -> Batch:
    length = max(len(tree.paths) for tree in trees)
    # The places that a tree leaves empty hold pieces that see only themselves.
    sees = np.tile(np.eye(length, dtype=np.bool_), (len(trees), 1, 1))
    sequences = []
    for tree, mask in zip(trees, sees, strict=True):
        for path, place in tree.paths.items():
            if len(path) > 1:
                mask[place] |= mask[tree.paths[path[:-1]]]
        ids = tuple(path[-1] for path in tree.paths)
        sequences.append((ids + ids[:1] * (length - len(ids)), tree.readings))
    return Batch.of(sequences, sees)
