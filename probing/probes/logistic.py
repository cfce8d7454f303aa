"""Multinomial logistic regression with an L2 penalty, solved by preconditioned L-BFGS."""

from collections import deque
from collections.abc import Sequence

import numpy as np

from probing.arrays import Floats, Indices
from probing.probes.blocks import FeatureBlock, Preconditioner

MEMORY = 10
MAX_STEPS = 1000
CURVATURE_EVERY = 8
LOWEST_LOGIT = -30.0  # below it, probabilities would turn denormal, which is very slow


class LogisticRegression:
    """Minimises mean cross-entropy + l2 / 2 · |weights|². Each solve starts from the last one.

    `theta` holds a row for each class: the weights of each column, then the unpenalised bias.
    Arrays of classes × examples can be large, so there are only three, changed in place.
    """

    def __init__(self, columns: Sequence[FeatureBlock], labels: Indices, classes: int) -> None:
        """`columns` hold the examples' features, and `labels` their classes, out of `classes`."""
        self.columns = columns
        self.count = len(labels)
        self._gold = labels, np.arange(self.count)
        ends = np.cumsum([column.table.shape[1] for column in columns])
        self.spans = [slice(*span) for span in zip([0, *ends], ends, strict=False)]
        self.theta = np.zeros((classes, ends[-1] + 1), dtype=np.float32)
        self.theta[:, -1] = np.log(np.bincount(labels, minlength=classes) / self.count)

    def solve(self, l2: float, tolerance: float) -> None:
        """Step until the objective at `l2` is within about `tolerance` of its minimum."""
        penalty = np.full(self.theta.shape[1], l2, dtype=np.float32)
        penalty[-1] = 0
        logits = self._logits(self.theta)
        errors = self._to_errors(logits.copy())
        gradient = self._gradient(errors, penalty)
        history: deque[tuple[Floats, Floats, float]] = deque(maxlen=MEMORY)
        for step in range(MAX_STEPS):
            if step % CURVATURE_EVERY == 0:
                precondition = self._preconditioner(errors, l2)
            direction = _direction(gradient, history, precondition)
            slope = float(np.vdot(gradient, direction))
            if -slope < 2 * tolerance:
                break
            direction *= self._advance(logits, errors, direction, penalty, slope)
            self.theta += direction
            previous, gradient = gradient, self._gradient(errors, penalty)
            difference = gradient - previous
            if (product := float(np.vdot(direction, difference))) <= 0:
                break  # the objective is convex, so only rounding is left
            history.append((direction, difference, product))

    def _advance(
        self, logits: Floats, errors: Floats, direction: Floats, penalty: Floats, slope: float
    ) -> float:
        """Move `logits` and `errors` to where the slope has mostly gone, and return the length.

        Slopes survive float32; losses do not.
        """
        change, pull = self._logits(direction), penalty * direction
        start, growth = float(np.vdot(pull, self.theta)), float(np.vdot(pull, direction))
        low, low_slope, high, high_slope = 0.0, slope, np.inf, 0.0
        length = 1.0
        for attempt in range(20):
            if attempt and high == np.inf:
                length *= 2.5
            elif attempt:
                share = low_slope / (low_slope - high_slope)
                length = low + (high - low) * min(max(share, 0.1), 0.9)
            np.multiply(change, length, out=errors)
            errors += logits
            here = float(np.vdot(self._to_errors(errors), change)) / self.count
            here += start + length * growth
            if abs(here) <= -0.5 * slope:
                break
            if here < 0:
                low, low_slope = length, here
            else:
                high, high_slope = length, here
        change *= length
        logits += change
        return length

    def _logits(self, theta: Floats) -> Floats:
        logits = np.ascontiguousarray(self.columns[0].logits(theta[:, self.spans[0]]))
        logits += theta[:, -1:]
        for column, span in zip(self.columns[1:], self.spans[1:], strict=True):
            logits += column.logits(theta[:, span])
        return logits

    def _to_errors(self, logits: Floats) -> Floats:
        """In place: the probabilities, less one for each example's own class."""
        logits -= logits.max(axis=0)
        np.exp(np.maximum(logits, LOWEST_LOGIT, out=logits), out=logits)
        logits /= logits.sum(axis=0)
        logits[self._gold] -= 1
        return logits

    def _gradient(self, errors: Floats, penalty: Floats) -> Floats:
        parts = [column.mean_products(errors) for column in self.columns]
        return np.column_stack([*parts, errors.sum(axis=1) / self.count]) + penalty * self.theta

    def _preconditioner(self, errors: Floats, l2: float) -> Preconditioner:
        parts = []
        for column in self.columns:
            # |error| is p or 1 - p.
            spread = column.sums((each * (1 - each) for each in map(np.abs, errors)), len(errors))
            parts.append(column.preconditioner(spread, l2))
        of_bias = spread.sum(axis=1) / self.count + np.float32(1e-10)

        def precondition(gradient: Floats) -> Floats:
            weights = (part(gradient[:, at]) for part, at in zip(parts, self.spans, strict=True))
            return np.column_stack([*weights, gradient[:, -1] / of_bias])

        return precondition


def _direction(
    gradient: Floats, history: Sequence[tuple[Floats, Floats, float]], precondition: Preconditioner
) -> Floats:
    """The two-loop recursion of L-BFGS, starting from the preconditioner."""
    direction = -gradient
    shares = []
    for move, difference, product in reversed(history):
        shares.append(np.vdot(move, direction) / product)
        direction -= shares[-1] * difference
    direction = precondition(direction)
    # The loss ignores a shift common to all classes, so the minimum has none.
    direction -= direction.mean(axis=0)
    if history:
        _, difference, product = history[-1]
        direction *= product / np.vdot(difference, precondition(difference))
    for move, difference, product in history:
        direction += (shares.pop() - np.vdot(difference, direction) / product) * move
    return direction
