"""What statistics, comparisons and exports ask of a metric."""

from abc import ABC, abstractmethod
from base64 import b64decode, b64encode
from itertools import product
from typing import Any, ClassVar, TypeAlias

import numpy as np
from numpy.typing import NDArray

from probing.arrays import Floats, Indices, Labels
from probing.metrics.statistics import (
    FEWEST_GROUPS,
    Interval,
    bootstrap_test,
    percentile_interval,
    resamplings,
    wilson_interval,
)
from probing.probes.examples import EncodedTask
from probing_data.task import LabelType

Outcomes: TypeAlias = NDArray[Any]
"""What the metric needs to know of each row. The rows are the first axis."""


class Metric(ABC):
    """Higher is better, and 1 is perfect. Only `outcomes` must be given.

    `groups` is equal for rows that are not independent, such as the words of one sentence.
    """

    name: ClassVar[str]
    label_type: ClassVar[LabelType]  # of the tasks that it scores

    @abstractmethod
    def outcomes(self, outputs: Floats, labels: Labels) -> Outcomes:
        """`outputs` are a probe's, with a column for each row."""

    def value(self, outcomes: Outcomes) -> float:
        return float(outcomes.mean())

    def of(self, outputs: Floats, labels: Labels) -> float:
        return self.value(self.outcomes(outputs, labels))

    def figures(self, outputs: Floats, task: EncodedTask) -> dict[str, float]:
        """What else is reported of a probe's `outputs` for the test rows."""
        return {}

    def resampled(self, outcomes: Outcomes, times: Indices) -> NDArray[np.float64]:
        """The value in each bootstrap draw, which has each row as many `times` as it says."""
        return np.array([self.value(outcomes.repeat(each, axis=0)) for each in times])

    def interval(self, outcomes: Outcomes, groups: Indices | None, seed: int) -> Interval:
        draws = resamplings(len(outcomes), groups, seed)
        return percentile_interval(np.hstack([self.resampled(outcomes, each) for each in draws]))

    def cautious_interval(self, outcomes: Outcomes, groups: Indices | None, seed: int) -> Interval:
        """A few groups may all be right by luck, so each then counts as no more than one row."""
        low, high = self.interval(outcomes, groups, seed)
        if groups is None or (count := len(np.unique(groups))) >= FEWEST_GROUPS:
            return low, high
        lowest, highest = self.interval_around(self.value(outcomes), count)
        return min(low, lowest), max(high, highest)

    def interval_around(self, value: float, rows: int) -> Interval:
        """For a baseline, of which only the value is kept."""
        return wilson_interval(value * rows, rows)

    def paired_test(
        self, a: Outcomes, b: Outcomes, groups: Indices | None
    ) -> tuple[Interval, float]:
        """The 95% interval of b's value minus a's on the same rows, and the p-value of none."""
        draws = resamplings(len(a), groups, seed=0)
        differences = [self.resampled(b, each) - self.resampled(a, each) for each in draws]
        return bootstrap_test(np.hstack(differences), self.value(b) - self.value(a))

    def compare(self, a: Outcomes, b: Outcomes, groups: Indices | None) -> tuple[Interval, float]:
        """The paired test. With few groups, also the exact test that swaps them between a and b."""
        interval, p_value = self.paired_test(a, b, groups)
        if groups is None or len(names := np.unique(groups)) >= FEWEST_GROUPS:
            return interval, p_value
        group_of, gaps = np.searchsorted(names, groups), []
        for swapped in product((False, True), repeat=len(names)):
            rows = np.array(swapped)[group_of]
            one, other = np.where(rows, b.T, a.T).T, np.where(rows, a.T, b.T).T
            gaps.append(abs(self.value(one) - self.value(other)))
        return interval, max(p_value, float(np.mean(np.array(gaps) >= gaps[0] - 1e-12)))

    def pack(self, outcomes: Outcomes) -> str:
        return b64encode(outcomes.astype("<f4").tobytes()).decode()

    def unpack(self, text: str, rows: int) -> Outcomes:
        return np.frombuffer(b64decode(text, validate=True), "<f4").reshape(rows, -1)
