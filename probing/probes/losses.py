"""What a probe minimises, as the solver needs it. Outputs are batch × classes × examples."""

from typing import Protocol

import numpy as np

from probing.arrays import Floats, Indices
from probing.probes.devices import Array, namespace, placed

LOWEST_LOGIT = -30.0  # below it, probabilities would turn denormal, which is very slow


class Loss(Protocol):
    best_bias: Array  # for each class, where there are no features

    def to_errors(self, outputs: Array) -> Array:
        """In place: the loss's derivative by each output."""

    def curvature(self, errors: Array) -> Array:
        """Its second derivative by each output."""

    def without_idle_part(self, weights: Array) -> Array:
        """Less any change that the loss ignores, since the minimum has none."""


class CrossEntropy:
    def __init__(self, labels: Indices, classes: int, device: str | None = None) -> None:
        shares = np.bincount(labels, minlength=classes) / len(labels)
        self.best_bias = placed(np.log(shares).astype(np.float32), device)
        self._gold = slice(None), placed(labels, device), placed(np.arange(len(labels)), device)

    def to_errors(self, outputs: Array) -> Array:
        """The probabilities, less one for each example's own class."""
        xp = namespace(outputs)
        outputs -= xp.amax(outputs, axis=1, keepdims=True)
        xp.exp(xp.clip(outputs, LOWEST_LOGIT, None, out=outputs), out=outputs)
        outputs /= outputs.sum(axis=1, keepdims=True)
        outputs[self._gold] -= 1
        return outputs

    def curvature(self, errors: Array) -> Array:
        """p · (1 - p), where an error's size is p or 1 - p."""
        curvature = abs(errors)
        curvature *= 1 - curvature
        return curvature

    def without_idle_part(self, weights: Array) -> Array:
        return weights - weights.mean(axis=1, keepdims=True)


class SquaredError:
    """Half of it, for numbers with a mean of zero."""

    def __init__(self, numbers: Floats, device: str | None) -> None:
        self.best_bias = placed(np.zeros(1, np.float32), device)
        self._numbers = placed(numbers, device)

    def to_errors(self, outputs: Array) -> Array:
        outputs -= self._numbers
        return outputs

    def curvature(self, errors: Array) -> Array:
        return namespace(errors).ones_like(errors)

    def without_idle_part(self, weights: Array) -> Array:
        return weights
