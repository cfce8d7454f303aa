"""Running the pieces that a decoder's inputs start with once, for all that share them.

Inputs are merged into a tree, which is laid out as one sequence. A mask lets each piece see only
its ancestors, and its position is its depth, so its state is what it would be in its own input.
"""

from contextlib import suppress
from dataclasses import dataclass, field

import numpy as np
from numpy.linalg import norm

from probing.sources.neural.inputs import Batch, Inputs, TargetSpan
from probing.sources.neural.pieces import Ids
from probing.sources.transformer.network import Network
from probing.sources.transformer.trials import ExactStates, at_every_position, sample_of, states_of

NODES = 128  # in a tree: more would share more, but attention's cost is quadratic
MAX_LENGTH = 32  # of an input in a tree, less any prompt; longer ones have little in common
WORD_LENGTH = 8  # the mean length up to which inputs count as single words
ROUNDING = 1e-4  # how far two ways to compute a vector may be apart, as a share of its length


@dataclass
class _Tree:
    room: int
    paths: dict[Ids, int] = field(default_factory=dict)  # each prefix, and its place
    spans: list[TargetSpan] = field(default_factory=list)

    def add(self, ids: Ids, spans: list[TargetSpan]) -> bool:
        """False if it does not fit."""
        prefixes = [ids[:end] for end in range(1, len(ids) + 1)]
        if len(self.paths) + sum(prefix not in self.paths for prefix in prefixes) > self.room:
            return False
        places = [self.paths.setdefault(prefix, len(self.paths)) for prefix in prefixes]
        self.spans += [TargetSpan(row, [places[i] for i in own]) for row, own in spans]
        return True


def for_trees(network: Network, inputs: Inputs, tokens: int, exact: ExactStates) -> Inputs:
    """Those of a decoder's inputs that are to be run in trees."""
    longest = min(MAX_LENGTH + _prompt_length(inputs), NODES)
    short = {ids: spans for ids, spans in inputs.items() if len(ids) <= longest}
    return short if short and _takes_trees(network.in_float32, short, tokens, exact) else {}


def _prompt_length(inputs: Inputs) -> int:
    """How many pieces all inputs have in common after their start token."""
    pairs = zip(min(inputs, default=())[1:], max(inputs, default=())[1:], strict=False)
    return next((place for place, (one, other) in enumerate(pairs) if one != other), 0)


def _takes_trees(network: Network, inputs: Inputs, tokens: int, exact: ExactStates) -> bool:
    """Not every decoder obeys a mask and positions: recurrence, convolutions and ALiBi do not."""
    if not network.takes("position_ids"):
        return False
    sample = sample_of(inputs)
    # A fork at the root, which the sample would lack if its inputs were prefixes of each other.
    trial = at_every_position([*sample, sample[0][:1] * len(sample[0])])
    with suppress(RuntimeError, ValueError, IndexError, TypeError, AssertionError):
        expected = exact.of(trial)
        layers = zip(states_of(network, tree_batches(trial, tokens)), expected, strict=True)
        return all(
            (norm(shared - plain, axis=1) <= ROUNDING * norm(plain, axis=1)).all()
            for shared, plain in layers
        )
    return False


def tree_batches(inputs: Inputs, tokens: int) -> list[Batch]:
    # Single words have only a few pieces in common, so smaller trees share nearly as much.
    are_short = all(len(ids) <= MAX_LENGTH for ids in inputs)
    are_words = are_short and sum(map(len, inputs)) <= WORD_LENGTH * len(inputs)
    nodes = NODES // 2 if are_words else NODES
    trees: list[_Tree] = []
    for ids, spans in sorted(inputs.items()):
        while not (trees and trees[-1].add(ids, spans)):
            trees.append(_Tree(nodes))
    trees.sort(key=lambda tree: len(tree.paths))  # a batch is as long as its largest tree
    size = max(1, tokens // nodes)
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
        sequences.append((ids + ids[:1] * (length - len(ids)), tree.spans))
    return Batch.of(sequences, sees)
