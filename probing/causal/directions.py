"""What is added to each pair's cue at a layer, and a random shift of the same length."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from probing.arrays import Floats, Indices, as_matrix
from probing.sources.base import Layer
from probing_data.errors import InputError
from probing_data.minimal_pairs.pair import MinimalPair


@dataclass(frozen=True)
class Directions:
    """Each pair's shift is its row of `weights` times the layer's `basis`."""

    weights: Floats  # pairs × vectors
    basis: Mapping[int, Floats]  # by layer: vectors × width
    seed: int

    def __call__(self, layer: int, pairs: Indices) -> tuple[Floats, Floats]:
        shifts = self.weights[pairs] @ self.basis[layer]
        # One for each pair, so that no single lucky direction decides the baseline.
        generators = (np.random.default_rng([self.seed, layer, pair]) for pair in pairs)
        noise = np.array([rng.standard_normal(shifts.shape[1], np.float32) for rng in generators])
        lengths = np.linalg.norm(shifts, axis=1) / np.linalg.norm(noise, axis=1)
        return shifts, noise * lengths[:, None]


def between_means(
    vectors: Mapping[int, Floats],
    classes: Sequence[Hashable],
    changes: Sequence[tuple[Hashable, Hashable]],
    seed: int,
) -> Directions:
    """For each change, the mean of its second class minus that of its first.

    `classes` has that of each row of the `vectors`.
    """
    distinct = list(dict.fromkeys(classes))
    members = [np.array([each == one for each in classes]) for one in distinct]
    means = {
        layer: np.stack([matrix[rows].mean(axis=0) for rows in members])
        for layer, matrix in vectors.items()
    }
    return Directions(_signs(changes, distinct), means, seed)


def along(
    vectors: Mapping[int, Floats], towards: str | None, pairs: Sequence[MinimalPair], seed: int
) -> Directions:
    """The user's own: as it is for every pair, or `towards` a class and away from it."""
    changes = [(pair.value, pair.other_value) for pair in pairs]
    signs = _signs(changes, [towards]) if towards else np.ones((len(pairs), 1), np.float32)
    return Directions(signs, vectors, seed)


def _signs(changes: Sequence[tuple[Hashable, Hashable]], classes: Sequence[Hashable]) -> Floats:
    rows = [[(other == each) - (own == each) for each in classes] for own, other in changes]
    return np.array(rows, np.float32)


def own_vectors(direction: Any, layers: Mapping[int, Layer]) -> dict[int, Floats]:
    """For each of the `layers`, the user's direction as a matrix of one row."""
    vectors = {}
    for number, layer in layers.items():
        given = direction.get(layer.name) if isinstance(direction, Mapping) else direction
        if given is None:
            raise InputError(f"There is no direction for {layer.name}. Add one, or leave it out.")
        row = given.reshape(1, -1) if hasattr(given, "reshape") else [given]
        vectors[number] = as_matrix(row, f"The direction for {layer.name}")
        if (width := vectors[number].shape[1]) != layer.width:
            raise InputError(
                f"The direction for {layer.name} has {width:,} numbers, and that layer has "
                f"{layer.width:,} dimensions. Give one vector of that width."
            )
    return vectors
