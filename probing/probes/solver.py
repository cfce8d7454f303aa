"""Preconditioned L-BFGS for a linear model with an L2 penalty, on a batch of layers at once.

The members of a batch share their labels and nothing else. They take their steps together, and
one that has converged stands still.
"""

from collections import deque
from collections.abc import Sequence
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from probing.arrays import Flags
from probing.probes.blocks import FeatureBlock, Preconditioner
from probing.probes.devices import Array, beside, dot, namespace, to_numpy
from probing.probes.losses import Loss

MEMORY = 10
MAX_STEPS = 1000
MAX_ATTEMPTS = 20  # at a step's length
CURVATURE_EVERY = 8

Numbers: TypeAlias = NDArray[np.float64]
"""One for each member of the batch."""


class Solver:
    """Minimises the mean loss + l2 / 2 · |weights|². Each solve starts from `theta`.

    `theta` has a row for each class: the weights of each column, then the unpenalised bias.
    Arrays of classes × examples can be large, so there are only three, changed in place.
    """

    def __init__(self, columns: Sequence[FeatureBlock], loss: Loss, batch: int = 1) -> None:
        self.columns, self.loss, self.count = columns, loss, len(columns[0].rows)
        ends = np.cumsum([column.table.shape[-1] for column in columns]).tolist()
        self.spans = [slice(*span) for span in zip([0, *ends], ends, strict=False)]
        self.theta = beside(loss.best_bias, np.zeros((batch, len(loss.best_bias), ends[-1] + 1)))
        self.theta[..., -1] = loss.best_bias
        self._xp = namespace(self.theta)
        self._is_weight = beside(self.theta, np.arange(ends[-1] + 1) < ends[-1])

    def solve(self, l2: Numbers, tolerance: Numbers, moving: Flags) -> None:
        """Step until each `moving` member's objective is within about `tolerance` of its least."""
        strength = self._scaling(l2)
        penalty = strength * self._is_weight
        outputs = self._outputs(self.theta)
        errors = self.loss.to_errors(outputs * 1)
        gradient = self._gradient(errors, penalty)
        history: deque[tuple[Array, Array, Array]] = deque(maxlen=MEMORY)
        for step in range(MAX_STEPS):
            if step % CURVATURE_EVERY == 0:
                precondition = self._preconditioner(errors, strength)
            direction = self.loss.without_idle_part(_direction(gradient, history, precondition))
            slope = _numbers(dot(gradient, direction))
            if not (moving := moving & (-slope >= 2 * tolerance)).any():
                break
            if not moving.all():
                direction = self._xp.where(self._scaling(moving) > 0, direction, 0)
            direction *= self._advance(outputs, errors, direction, penalty, slope, moving)
            self.theta = self.theta + direction
            previous, gradient = gradient, self._gradient(errors, penalty)
            difference = gradient - previous
            product = dot(direction, difference)
            # The objective is convex, so where this is not positive, only rounding is left.
            if not (moving := moving & (_numbers(product) > 0)).any():
                break
            history.append((direction, difference, product))

    def _advance(
        self,
        outputs: Array,
        errors: Array,
        direction: Array,
        penalty: Array,
        slope: Numbers,
        moving: Flags,
    ) -> Array:
        """Move `outputs` and `errors` to where the slope has mostly gone, and return the length.

        Slopes survive float32; losses do not.
        """
        change, pull = self._outputs(direction), penalty * direction
        start, growth = dot(pull, self.theta), dot(pull, direction)
        searches = [_LineSearch(each) for each in slope]
        for _ in range(MAX_ATTEMPTS):
            length = self._scaling([search.length for search in searches])
            self._xp.multiply(change, length, out=errors)
            errors += outputs
            slopes = dot(self.loss.to_errors(errors), change) / self.count + start + length * growth
            members = zip(searches, _numbers(slopes), moving, strict=True)
            found = [search.accepts(here) for search, here, moves in members if moves]
            if all(found):
                break
        change *= length
        outputs += change
        return length

    def _outputs(self, theta: Array) -> Array:
        outputs = self.columns[0].outputs(theta[..., self.spans[0]])
        outputs += theta[..., -1:]
        for column, span in zip(self.columns[1:], self.spans[1:], strict=True):
            outputs += column.outputs(theta[..., span])
        return outputs

    def _gradient(self, errors: Array, penalty: Array) -> Array:
        parts = [column.mean_products(errors) for column in self.columns]
        of_bias = errors.mean(axis=2, keepdims=True)
        return self._xp.concat([*parts, of_bias], axis=2) + penalty * self.theta

    def _preconditioner(self, errors: Array, strength: Array) -> Preconditioner:
        """Weights and bias are independent only around the examples that are still in doubt."""
        shares = self.loss.curvature(errors)
        total = shares.mean(axis=2, keepdims=True) + 1e-10
        shares /= total * self.count
        parts = [column.curvature(shares, total, strength) for column in self.columns]

        def precondition(gradient: Array) -> Array:
            of_bias = gradient[..., -1:]
            steps, bias = [], of_bias / total
            for (centre, divide), span in zip(parts, self.spans, strict=True):
                steps.append(divide(gradient[..., span] - centre * of_bias))
                bias -= self._xp.linalg.vecdot(centre, steps[-1])[..., None]
            return self._xp.concat([*steps, bias], axis=2)

        return precondition

    def _scaling(self, numbers: Numbers | Flags | list[float]) -> Array:
        return beside(self.theta, numbers)[:, None, None]


class _LineSearch:
    """For one member: a length at which half of the starting slope has gone."""

    def __init__(self, slope: float) -> None:
        self.length, self._enough = 1.0, -0.5 * slope
        self._short, self._long = (0.0, slope), (np.inf, 0.0)  # lengths, with their slopes

    def accepts(self, slope: float) -> bool:
        """Whether the `slope` at the present length is small. If not, it chooses another."""
        if abs(slope) <= self._enough:
            return True
        if slope < 0:
            self._short = self.length, slope
        else:
            self._long = self.length, slope
        (low, low_slope), (high, high_slope) = self._short, self._long
        share = min(max(low_slope / (low_slope - high_slope), 0.1), 0.9)
        self.length = 2.5 * low if high == np.inf else low + (high - low) * share
        return False


def _direction(
    gradient: Array, history: Sequence[tuple[Array, Array, Array]], precondition: Preconditioner
) -> Array:
    """The two-loop recursion of L-BFGS. It is NaN for a member that stood still."""
    direction = -gradient
    shares = []
    for move, difference, product in reversed(history):
        shares.append(dot(move, direction) / product)
        direction -= shares[-1] * difference
    direction = precondition(direction)
    if history:
        _, difference, product = history[-1]
        direction *= product / dot(difference, precondition(difference))
    for move, difference, product in history:
        direction += (shares.pop() - dot(difference, direction) / product) * move
    return direction


def _numbers(scaling: Array) -> Numbers:
    return to_numpy(scaling).ravel().astype(np.float64)
