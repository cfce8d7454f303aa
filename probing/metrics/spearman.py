"""The rank correlation of predicted and true numbers."""

import math

import numpy as np
from numpy.typing import NDArray

from probing.arrays import Floats, Indices, Labels
from probing.metrics.base import Metric, Outcomes
from probing.metrics.statistics import Z_95, Interval
from probing.probes.examples import EncodedTask
from probing_data.task import LabelType


class Spearman(Metric):
    name = "spearman"
    label_type = LabelType.NUMBER

    def outcomes(self, outputs: Floats, labels: Labels) -> Outcomes:
        """Each row's place among the predictions and among the labels, which stay private."""
        places = [np.unique(each, return_inverse=True)[1] for each in (outputs[0], labels)]
        return np.column_stack(places).astype(np.float32)

    def value(self, outcomes: Outcomes) -> float:
        return float(self.resampled(outcomes, np.ones((1, len(outcomes)), np.intp))[0])

    def resampled(self, outcomes: Outcomes, times: Indices) -> NDArray[np.float64]:
        """A constant ranks nothing, so its correlation is 0."""
        predicted, true = (_centred_ranks(column, times) for column in outcomes.T)

        def product(a: NDArray[np.float64], b: NDArray[np.float64]) -> NDArray[np.float64]:
            return np.asarray(np.einsum("dr,dr->d", times * a, b))

        spread = np.sqrt(product(predicted, predicted) * product(true, true))
        return np.asarray(product(predicted, true) / np.where(spread > 0, spread, 1))

    def figures(self, outputs: Floats, task: EncodedTask) -> dict[str, float]:
        error, variance = np.mean((outputs[0] - task.test.labels) ** 2), task.test.labels.var()
        return {"r2": float(1 - error / variance)} if variance else {}

    def interval_around(self, value: float, rows: int) -> Interval:
        """By Fisher's z, with the standard error of Bonett and Wright (2000)."""
        if rows <= 3:
            return -1.0, 1.0
        centre = math.atanh(max(-0.999999, min(value, 0.999999)))
        half = Z_95 * math.sqrt((1 + value**2 / 2) / (rows - 3))
        return math.tanh(centre - half), math.tanh(centre + half)


def _centred_ranks(values: Floats, times: Indices) -> NDArray[np.float64]:
    """Draws × rows: each row's rank in a draw that holds it `times` times. Ties share a rank."""
    order = np.argsort(values, kind="stable")
    _, starts, tie_of = np.unique(values[order], return_index=True, return_inverse=True)
    counts = np.add.reduceat(times[:, order], starts, axis=1)
    up_to = counts.cumsum(axis=1)
    ranks = up_to - (counts + up_to[:, -1:]) / 2
    return np.asarray(ranks[:, tie_of[np.argsort(order)]])


METRIC = Spearman()
