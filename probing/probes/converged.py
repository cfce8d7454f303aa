"""The `converged` protocol: logistic regression on standardised features, with a tuned L2."""

import numpy as np

from probing.arrays import Floats
from probing.examples import NumberedTask
from probing.probes.linear import Probe, cross_entropy, features_of
from probing.probes.logistic import LogisticRegression
from probing.probes.whitening import whiten

L2_PATH = (10.0, 1.0, 0.1, 0.01, 1e-3, 1e-4, 1e-5)
# How near the objective must be to its minimum: to compare two strengths, and to be tested.
SEARCH_TOLERANCE = 2e-5
FINAL_TOLERANCE = 1e-8


def fit(vectors: Floats, task: NumberedTask, seed: int) -> Probe:
    """Weaken the penalty until the development loss rises. The seed plays no part."""
    columns = [whiten(vectors, targets) for targets in task.train.targets]
    solver = LogisticRegression(columns, task.train.labels, len(task.classes))
    centre = np.concatenate([column.centre for column in columns])
    dev = features_of(vectors, task.dev) - centre

    def weights() -> Floats:
        parts = zip(solver.spans, columns, strict=True)
        return np.hstack([solver.theta[:, span] @ column.basis.T for span, column in parts])

    best_loss, best_l2, best_theta = np.inf, L2_PATH[0], solver.theta
    for l2 in L2_PATH:
        solver.solve(l2, SEARCH_TOLERANCE)
        loss = cross_entropy(Probe(weights(), solver.theta[:, -1]).logits(dev), task.dev.labels)
        if loss >= best_loss:
            break
        best_loss, best_l2, best_theta = loss, l2, solver.theta.copy()
    solver.theta = best_theta
    solver.solve(best_l2, FINAL_TOLERANCE)
    return Probe(weights(), solver.theta[:, -1], centre, l2=best_l2)
