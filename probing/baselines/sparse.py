"""A linear model of sparse counts, tuned on the development split. SciPy is slow to import."""

from functools import cached_property

import numpy as np
from scipy.sparse import csr_array, hstack

from probing.arrays import Floats
from probing.probes.blocks import Curvature, FeatureBlock
from probing.probes.examples import EncodedTask, Examples
from probing.probes.linear import cross_entropy
from probing.probes.losses import CrossEntropy
from probing.probes.memory import room_for, solver_bytes
from probing.probes.search import tune
from probing.probes.solver import Numbers, Solver

L2_PATH = (1e-2, 1e-3, 1e-4)
RIDGE_L2_PATH = (1.0, 0.1, 1e-2, 1e-3, 1e-4)
TOLERANCE = 1e-5  # accuracies are then within about 0.004 of the converged ones


def outputs_from(counts: csr_array, task: EncodedTask) -> Floats:
    """For the test rows. `counts` has a row for each of the task's targets."""
    features = len(task.train.targets) * counts.shape[1]
    with room_for(solver_bytes(task, features), task, f"a baseline of {features:,} features"):
        return (_classify if task.has_classes else _regress)(counts, task)


def commonest(counts: csr_array, trained: int, most: int) -> csr_array:
    """The columns that are commonest in the first `trained` rows."""
    totals: Floats = counts[:trained].sum(axis=0)
    return counts[:, np.argsort(-totals, kind="stable")[: min(most, np.count_nonzero(totals))]]


class _Counts(FeatureBlock):
    """Its table is one sparse matrix, so its batch has one member."""

    def curvature(self, shares: Floats, total: Floats, l2: Floats) -> Curvature:
        """The diagonal of the Hessian."""
        shares = self.sums(shares)
        centre = self._times_columns(shares)
        diagonal = total * (shares[0] @ self._squares - centre**2).clip(0) + l2
        return Curvature(centre, lambda gradient: gradient / diagonal)

    def _times_rows(self, weights: Floats) -> Floats:
        return np.ascontiguousarray(weights[0] @ self.table.T)[None]

    def _times_columns(self, values: Floats) -> Floats:
        return np.ascontiguousarray(values[0] @ self.table)[None]

    @cached_property
    def _squares(self) -> csr_array:
        squares: csr_array = self.table * self.table
        return squares


def _classify(counts: csr_array, task: EncodedTask) -> Floats:
    distinct = (np.unique(targets, return_inverse=True) for targets in task.train.targets)
    columns = [_Counts(counts[used], rows) for used, rows in distinct]
    solver = Solver(columns, CrossEntropy(task.train.labels, len(task.classes)))

    def logits(examples: Examples) -> Floats:
        (theta,), parts = solver.theta, zip(solver.spans, examples.targets, strict=True)
        products = (theta[:, span] @ counts[targets].T for span, targets in parts)
        return np.asarray(sum(products, theta[:, -1:]))

    def dev_loss() -> Numbers:
        return np.array([cross_entropy(logits(task.dev), task.dev.labels)])

    tune(solver, dev_loss, L2_PATH, lambda l2: np.full_like(l2, TOLERANCE))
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
