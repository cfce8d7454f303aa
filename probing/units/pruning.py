"""Whether correlation can guide compression: accuracy as the last layer's kernels are removed."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.linalg import block_diag

from probing.arrays import Flags, Indices
from probing.units.activations import Pooled
from probing.units.correlation import Matrix

STEPS = 16
RANDOM_ORDERS = 20


@dataclass(frozen=True)
class Pruning:
    sets: list[str]
    order: list[int]  # most redundant first; positions among those sets' kernels, end to end
    removed: list[int]  # at each point of the curves
    redundant: list[float]
    random: list[float]  # the mean of the random orders
    random_range: list[tuple[float, float]]  # their 10th and 90th percentiles
    rows: int
    # With neither, it is scored on a sample of the corpus, which it may have been trained on.
    on_test: bool
    on_set_aside: bool = False  # the rows of the corpus that training left out


def prune(
    pooled: Pooled,
    labels: Sequence[str],
    correlations: Sequence[Matrix],
    varies: Flags,
    *,
    seed: int,
    on_test: bool,
) -> Pruning:
    """Score `pooled` against `labels` as its kernels are set to 0, without training again.

    `correlations` has a matrix for each pooled set. Kernels for which `varies` is false go first in
    every order. `seed` draws the random orders, and `on_test` says whether these are test rows.
    """
    numbers = {label: number for number, label in enumerate(pooled.labels)}
    gold = np.array([numbers.get(label, -1) for label in labels])
    removed = sorted({len(varies) * step // STEPS for step in range(STEPS)})
    dead, live = np.flatnonzero(~varies), np.flatnonzero(varies)

    def curve(order: Indices) -> list[float]:
        features, accuracies = np.array(pooled.features, order="F"), []
        for start, end in zip([0, *removed], removed, strict=False):
            features[:, order[start:end]] = 0
            accuracies.append(float(np.mean(pooled.classify(features).argmax(axis=1) == gold)))
        return accuracies

    # Kernels of different sets read different n-grams, so they have no r: -2 is below any.
    r = block_diag(*(each + 2 for each in correlations)) - 2
    order = np.concatenate([dead, live[redundancy_order(r[np.ix_(live, live)])]])
    rng = np.random.default_rng(seed)
    random = [curve(np.concatenate([dead, rng.permutation(live)])) for _ in range(RANDOM_ORDERS)]
    low, high = np.quantile(random, [0.1, 0.9], axis=0).tolist()
    return Pruning(
        sets=list(pooled.sets),
        order=order.tolist(),
        removed=removed,
        redundant=curve(order),
        random=np.mean(random, axis=0).tolist(),
        random_range=list(zip(low, high, strict=True)),
        rows=len(labels),
        on_test=on_test,
    )


def redundancy_order(r: Matrix) -> Indices:
    """Order the units for removal by their correlations `r`.

    Of the most correlated pair that is left, the one whose next partner is closer goes first.
    """
    left = r.copy()
    np.fill_diagonal(left, -3)
    nearest = left.max(axis=1, initial=-3)
    order = np.zeros(len(r), np.intp)
    for position in range(len(r)):
        first = int(nearest.argmax())
        second = int(left[first].argmax())
        pair = (first, second) if position < len(r) - 1 else (first,)
        order[position] = gone = max(pair, key=lambda unit: np.sort(left[unit])[-2:][0])
        stale = np.flatnonzero(left[:, gone] == nearest)
        left[gone], left[:, gone] = -np.inf, -np.inf
        nearest[stale] = left[stale].max(axis=1)
        nearest[gone] = -np.inf
    return order
