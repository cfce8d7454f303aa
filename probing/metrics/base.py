"""What statistics, comparisons and exports ask of a metric."""

from abc import ABC, abstractmethod
from base64 import b64decode, b64encode
from typing import Any, ClassVar, TypeAlias

import numpy as np
from numpy.typing import NDArray

from probing.arrays import Floats, Indices
from probing.metrics.statistics import Interval, bootstrap_test, percentile_interval, resampled_rows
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
    def outcomes(self, outputs: Floats, labels: Indices) -> Outcomes:
        """`outputs` are a probe's, with a column for each row."""

    def value(self, outcomes: Outcomes) -> float:
        return float(outcomes.mean())

    def of(self, outputs: Floats, labels: Indices) -> float:
        return self.value(self.outcomes(outputs, labels))

    def figures(self, outputs: Floats, task: EncodedTask) -> dict[str, float]:
        """What else is reported of a probe's `outputs` for the test rows."""
        return {}

    def interval(self, outcomes: Outcomes, groups: Indices | None, seed: int) -> Interval:
        draws = resampled_rows(len(outcomes), groups, seed)
        return percentile_interval([self.value(outcomes[rows]) for rows in draws])

    def paired_test(
        self, a: Outcomes, b: Outcomes, groups: Indices | None
    ) -> tuple[Interval, float]:
        """The 95% interval of b's value minus a's on the same rows, and the p-value of none."""
        draws = resampled_rows(len(a), groups, seed=0)
        differences = [self.value(b[rows]) - self.value(a[rows]) for rows in draws]
        return bootstrap_test(np.array(differences), self.value(b) - self.value(a))

    def pack(self, outcomes: Outcomes) -> str:
        return b64encode(outcomes.astype("<f4").tobytes()).decode()

    def unpack(self, text: str, rows: int) -> Outcomes:
        return np.frombuffer(b64decode(text, validate=True), "<f4").reshape(rows, -1)
