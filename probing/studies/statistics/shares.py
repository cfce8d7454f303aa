"""One task in one language: how much each model gains on the baseline, and how sure that is."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from probing.arrays import Indices, unpack_flags
from probing.metrics import metrics
from probing.metrics.base import Metric
from probing.metrics.statistics import FEWEST_GROUPS, Z_95, resamplings
from probing.minimal_pairs.schema import CHANCE, PairsRecord
from probing.results.baselines import Baseline, baselines_of
from probing.schema import RunRecord, Score, TaskRecord

Array: TypeAlias = NDArray[np.float64]

# These differ from model to model. The word lookup is what random vectors of any width approach.
OF_THE_MODEL = ("vocabulary", "random_vectors", "random_weights", "control_value")
LEAST_ERRORS = 0.05  # or else a few rows would decide a share, where the baseline is near perfect
BY_CHANCE = Baseline("chance", CHANCE)
DRAWS = 300  # enough for a variance
STEP = 1e-4


def share_removed(value: Any, baseline: float) -> Array:
    """The share of the baseline's errors that a model removes, where 1 − value is the error.

    A worse model gets minus the share of its own errors that the baseline removes, so that no
    single task can outweigh the others.
    """
    errors = np.maximum(1 - np.minimum(value, baseline), LEAST_ERRORS)
    return np.asarray((value - baseline) / errors)


@dataclass(frozen=True)
class Contest:
    """The models that have a score for one task in one language. Arrays are in their order."""

    language: str
    task: TaskRecord
    metric: str
    models: tuple[str, ...]
    values: Array
    covariance: Array  # of the values, over samples of test rows
    units: int  # the independent ones: test rows, sentences or groups
    baseline: Baseline

    @classmethod
    def of(cls, language: str, scores: Mapping[str, tuple[Score, RunRecord]]) -> "Contest":
        score, report = next(iter(scores.values()))
        task, metric = report.task(score.task), metrics()[score.metric]
        every = np.arange(task.rows["test"])
        rows = _scored_by_all(task, scores) if isinstance(report, PairsRecord) else every
        groups = np.unique(np.array(task.sentences or every)[rows], return_inverse=True)[1]
        units = int(groups.max()) + 1
        outcomes = [metric.unpack(each.outcomes, len(every))[rows] for each, _ in scores.values()]
        # As if each model had one more row to itself: rows that all agree are no certainty.
        doubt = np.eye(len(scores)) / (len(rows) if units >= FEWEST_GROUPS else units) ** 2
        return cls(
            language,
            task,
            metric.name,
            tuple(scores),
            np.array([metric.value(each) for each in outcomes]),
            _covariance(metric, outcomes, groups) * units / max(units - 1, 1) + doubt,
            units,
            common_baseline(list(scores.values())),
        )

    @property
    def shares(self) -> Array:
        return share_removed(self.values, self.baseline.value)

    @property
    def share_covariance(self) -> Array:
        """By the delta method."""
        above, below = (share_removed(self.values + h, self.baseline.value) for h in (STEP, -STEP))
        slopes = (above - below) / (2 * STEP)
        return self.covariance * np.outer(slopes, slopes)

    @property
    def baseline_variance(self) -> Array:
        """What each share's variance gains because the baseline was measured on a sample too."""
        if self.baseline == BY_CHANCE:
            return np.zeros(len(self.models))
        ends = metrics()[self.metric].interval_around(self.baseline.value, self.units)
        high, low = (share_removed(self.values, end) for end in ends)
        return ((high - low) / (2 * Z_95)) ** 2


def _scored_by_all(task: TaskRecord, scores: Mapping[str, tuple[Score, RunRecord]]) -> Indices:
    """A model's own score leaves out the pairs that it cannot read, which may be the hard ones."""
    packed = (report.checkpoints[-1].covered[task.id] for _, report in scores.values())
    by_all = np.all([unpack_flags(each, task.rows["test"]) for each in packed], axis=0)
    return np.flatnonzero(by_all) if by_all.any() else np.arange(len(by_all))


def common_baseline(scores: Sequence[tuple[Score, RunRecord]]) -> Baseline:
    """The strongest that counts for every model. So spelling counts only if all of them see it."""
    if isinstance(scores[0][1], PairsRecord):
        return BY_CHANCE
    first, *others = (baselines_of(*each) for each in scores)
    common = [
        baseline
        for figure, baseline in first.items()
        if figure not in OF_THE_MODEL and all(figure in each for each in others)
    ]
    return max(common, key=lambda baseline: baseline.value)


def _covariance(metric: Metric, outcomes: list[NDArray[Any]], groups: Indices) -> Array:
    """Of the models' values, when whole groups are sampled."""
    if outcomes[0].ndim == 1 and type(metric).value is Metric.value:  # a mean needs no bootstrap
        spread = np.array([np.bincount(groups, each - each.mean()) for each in outcomes])
        return np.asarray(spread @ spread.T / len(groups) ** 2)
    times = np.array(list(islice(chain.from_iterable(resamplings(len(groups), groups, 0)), DRAWS)))
    return np.atleast_2d(np.cov([metric.resampled(each, times) for each in outcomes]))
