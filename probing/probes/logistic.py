"""Multinomial logistic regression with an L2 penalty, solved by preconditioned L-BFGS."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from probing.arrays import Floats, Indices

MEMORY = 10
MAX_STEPS = 1000
CURVATURE_EVERY = 8
LOWEST_LOGIT = -30.0  # below it, probabilities would turn denormal, which is very slow


@dataclass(frozen=True)
class FeatureBlock:
    """The features of one column of targets. Each distinct vector is held once."""

    table: Any  # distinct vectors × features: a float32 array, dense or sparse
    rows: Indices  # each example's row of the table; every row is used


class LogisticRegression:
    """Minimises mean cross-entropy + l2 / 2 · |weights|². Each solve starts from the last one.

    `theta` holds a row for each class: the weights of each column, then the unpenalised bias.
    """

    def __init__(self, columns: Sequence[FeatureBlock], labels: Indices, classes: int) -> None:
        """`columns` hold the examples' features, and `labels` their classes, out of `classes`."""
        self.columns = columns
        self.count = len(labels)
        self.one_hot = np.ascontiguousarray(np.eye(classes, dtype=np.float32)[labels].T)
        self._squares = [column.table * column.table for column in columns]
        ends = np.cumsum([column.table.shape[1] for column in columns])
        self.spans = [slice(*span) for span in zip([0, *ends], ends, strict=False)]
        self._cells = [
            (np.arange(classes)[:, None] * column.table.shape[0] + column.rows).ravel()
            for column in columns
        ]
        self.theta = np.zeros((classes, ends[-1] + 1), dtype=np.float32)
        self.theta[:, -1] = np.log(self.one_hot.mean(axis=1))

    def solve(self, l2: float, tolerance: float) -> None:
        """Step until the objective at `l2` is within about `tolerance` of its minimum."""
        penalty = np.full(self.theta.shape[1], l2, dtype=np.float32)
        penalty[-1] = 0
        logits = self._logits(self.theta)
        probabilities = _softmax(logits)
        gradient = self._gradient(probabilities, penalty)
        history: deque[tuple[Floats, Floats, float]] = deque(maxlen=MEMORY)
        for step in range(MAX_STEPS):
            if step % CURVATURE_EVERY == 0:
                curvature = self._curvature(probabilities, penalty)
            direction = _direction(gradient, history, curvature)
            slope = float(np.vdot(gradient, direction))
            if -slope < 2 * tolerance:
                break
            change = self._logits(direction)
            length, probabilities = self._search(logits, change, direction, penalty, slope)
            direction *= length
            self.theta += direction
            logits += length * change
            previous, gradient = gradient, self._gradient(probabilities, penalty)
            difference = gradient - previous
            if (product := float(np.vdot(direction, difference))) <= 0:
                break  # the objective is convex, so only rounding is left
            history.append((direction, difference, product))

    def _search(
        self, logits: Floats, change: Floats, direction: Floats, penalty: Floats, slope: float
    ) -> tuple[float, Floats]:
        """Find a step at which the slope has mostly gone. Slopes survive float32; losses do not."""
        pull = penalty * direction
        start, growth = float(np.vdot(pull, self.theta)), float(np.vdot(pull, direction))
        low, low_slope, high, high_slope = 0.0, slope, np.inf, 0.0
        length = 1.0
        for attempt in range(20):
            if attempt and high == np.inf:
                length *= 2.5
            elif attempt:
                share = low_slope / (low_slope - high_slope)
                length = low + (high - low) * min(max(share, 0.1), 0.9)
            probabilities = _softmax(logits + length * change)
            here = float(np.vdot(probabilities - self.one_hot, change)) / self.count
            here += start + length * growth
            if abs(here) <= -0.5 * slope:
                break
            if here < 0:
                low, low_slope = length, here
            else:
                high, high_slope = length, here
        return length, probabilities

    def _logits(self, theta: Floats) -> Floats:
        logits = theta[:, -1:]
        for column, span in zip(self.columns, self.spans, strict=True):
            logits = logits + _product(theta[:, span], column.table.T).take(column.rows, axis=1)
        return logits

    def _gradient(self, probabilities: Floats, penalty: Floats) -> Floats:
        tables = [column.table for column in self.columns]
        return self._mean_products(probabilities - self.one_hot, tables) + penalty * self.theta

    def _curvature(self, probabilities: Floats, penalty: Floats) -> Floats:
        """The diagonal of the Hessian."""
        spread = probabilities * (1 - probabilities)
        return self._mean_products(spread, self._squares) + penalty + np.float32(1e-10)

    def _mean_products(self, values: Floats, tables: Sequence[Floats]) -> Floats:
        """For each class, the mean over the examples of its value times each feature."""
        result = np.empty_like(self.theta)
        flat = values.ravel().astype(np.float64)
        for table, cells, span in zip(tables, self._cells, self.spans, strict=True):
            sums = np.bincount(cells, flat).astype(np.float32)
            result[:, span] = _product(sums.reshape(len(values), -1), table)
        result[:, -1] = values.sum(axis=1)
        result /= self.count
        return result


def _product(by_class: Floats, table: Any) -> Floats:
    """BLAS works on four rows at a time, and is quicker with rows of zeros than with a rest."""
    if not isinstance(table, np.ndarray) or not (missing := -len(by_class) % 4):
        return np.asarray(by_class @ table)
    zeros = np.zeros((missing, by_class.shape[1]), dtype=np.float32)
    return np.asarray(np.concatenate([by_class, zeros]) @ table)[: len(by_class)]


def _softmax(logits: Floats) -> Floats:
    result: Floats = logits - logits.max(axis=0)
    np.exp(np.maximum(result, LOWEST_LOGIT, out=result), out=result)
    result /= result.sum(axis=0)
    return result


def _direction(
    gradient: Floats, history: Sequence[tuple[Floats, Floats, float]], curvature: Floats
) -> Floats:
    """The two-loop recursion of L-BFGS, starting from the diagonal curvature."""
    direction = -gradient
    shares = []
    for move, difference, product in reversed(history):
        shares.append(np.vdot(move, direction) / product)
        direction -= shares[-1] * difference
    direction /= curvature
    # The loss ignores a shift common to all classes, so the minimum has none.
    direction -= direction.mean(axis=0)
    if history:
        _, difference, product = history[-1]
        direction *= product / np.vdot(difference, difference / curvature)
    for move, difference, product in history:
        direction += (shares.pop() - np.vdot(difference, direction) / product) * move
    return direction
