"""A linear model of sparse counts, tuned on the development split. SciPy is slow to import."""

import numpy as np
from scipy.sparse import csr_array, hstack

from probing.arrays import Floats
from probing.probes.blocks import FeatureBlock
from probing.probes.converged import tune
from probing.probes.examples import EncodedTask, Examples
from probing.probes.linear import cross_entropy
from probing.probes.logistic import LogisticRegression
from probing.probes.memory import room_for, solver_bytes

L2_PATH = (1e-2, 1e-3, 1e-4)
RIDGE_L2_PATH = (1.0, 0.1, 1e-2, 1e-3, 1e-4)
TOLERANCE = 1e-4


def outputs_from(counts: csr_array, task: EncodedTask) -> Floats:
    """For the test rows. `counts` has a row for each of the task's targets."""
    features = len(task.train.targets) * counts.shape[1]
    with room_for(solver_bytes(task, features), task, f"a baseline of {features:,} features"):
        return (_classify if task.has_classes else _regress)(counts, task)


def commonest(counts: csr_array, trained: int, most: int) -> csr_array:
    """The columns that are commonest in the first `trained` rows."""
    totals: Floats = counts[:trained].sum(axis=0)
    return counts[:, np.argsort(-totals, kind="stable")[: min(most, np.count_nonzero(totals))]]


def _classify(counts: csr_array, task: EncodedTask) -> Floats:
    distinct = (np.unique(targets, return_inverse=True) for targets in task.train.targets)
    columns = [FeatureBlock(counts[used], rows) for used, rows in distinct]
    solver = LogisticRegression(columns, task.train.labels, len(task.classes))

    def logits(examples: Examples) -> Floats:
        parts = zip(solver.spans, examples.targets, strict=True)
        products = (solver.theta[:, span] @ counts[targets].T for span, targets in parts)
        return sum(products, solver.theta[:, -1:])

    tune(solver, lambda: cross_entropy(logits(task.dev), task.dev.labels), L2_PATH, TOLERANCE)
    return logits(task.test)


def _regress(counts: csr_array, task: EncodedTask) -> Floats:
    """Ridge regression, by an iterative solver, since the counts are sparse."""
    from scipy.sparse.linalg import LinearOperator, lsqr

    train, dev, test = (
        hstack([counts[targets] for targets in split.targets], "csr", float)
        for split in task.splits
    )
    centre, mean = train.mean(axis=0), task.train.labels.mean()
    centred = LinearOperator(
        train.shape,
        lambda x: train @ x - centre @ x,
        lambda y: y @ train - y.sum() * centre,
        dtype=float,
    )
    tried = [
        lsqr(centred, task.train.labels - mean, damp=(l2 * len(task.train)) ** 0.5)[0]
        for l2 in RIDGE_L2_PATH
    ]
    best = min(tried, key=lambda w: np.mean((dev @ w - centre @ w + mean - task.dev.labels) ** 2))
    return np.asarray([test @ best - centre @ best + mean])
