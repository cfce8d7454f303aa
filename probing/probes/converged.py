"""The `converged` protocol: logistic regression on standardised features, with a tuned L2."""

from collections.abc import Callable, Sequence

import numpy as np

from probing.arrays import Floats
from probing.probes.examples import EncodedTask
from probing.probes.linear import Probe, cross_entropy, features_of
from probing.probes.logistic import LogisticRegression
from probing.probes.low_rank import with_main_directions
from probing.probes.standardising import Standardised, standardise
from probing.probes.whitening import whiten

L2_PATH = (10.0, 1.0, 0.1, 0.01, 1e-3, 1e-4, 1e-5)
# How near the objective must be to its minimum: to compare two strengths, and to be tested.
SEARCH_TOLERANCE = 2e-5
FINAL_TOLERANCE = 1e-8
WIDEST_WHITENED = 1000  # at 768 the two ways are equally quick
PLATEAU = 0.05  # nats; a development loss moves this much by chance


def fit(vectors: Floats, task: EncodedTask, seed: int) -> Probe:
    """Fit a probe to the `vectors` of `task`. The fit is deterministic, so `seed` is unused."""
    columns = [_prepared(standardise(vectors, targets)) for targets in task.train.targets]
    solver = LogisticRegression(columns, task.train.labels, len(task.classes))
    centre = np.concatenate([column.centre for column in columns])
    dev = features_of(vectors, task.dev)
    dev -= centre

    def weights() -> Floats:
        parts = zip(solver.spans, columns, strict=True)
        return np.hstack([column.raw_weights(solver.theta[:, span]) for span, column in parts])

    def dev_loss() -> float:
        return cross_entropy(Probe(weights(), solver.theta[:, -1]).logits(dev), task.dev.labels)

    l2 = tune(solver, dev_loss, L2_PATH, SEARCH_TOLERANCE)
    solver.solve(l2, FINAL_TOLERANCE)
    return Probe(weights(), solver.theta[:, -1], centre, l2=l2)


def _prepared(features: Standardised) -> Standardised:
    is_wide = features.table.shape[1] > WIDEST_WHITENED
    return with_main_directions(features) if is_wide else whiten(features)


def tune(
    solver: LogisticRegression,
    dev_loss: Callable[[], float],
    path: Sequence[float],
    tolerance: float,
) -> float:
    """Weaken the penalty along `path` until `dev_loss` rises, and return the best strength.

    Each strength is solved to `tolerance`, and `solver` is left at the best one.
    """
    losses: list[float] = []
    best_l2, best_theta = path[0], solver.theta
    for l2 in path:
        solver.solve(l2, tolerance)
        losses.append(dev_loss())
        if np.argmin(losses) == len(losses) - 1:
            best_l2, best_theta = l2, solver.theta.copy()
        # Strong penalties hide what lies in directions of small variance, so a loss that has
        # hardly moved yet has not passed its minimum.
        elif np.ptp(losses) > PLATEAU:
            break
    solver.theta = best_theta
    return best_l2
