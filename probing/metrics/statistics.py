"""How far a score, or a difference of two, could move with another sample of test rows."""

import math
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import islice
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from probing.arrays import Flags, Indices

Z_95 = 1.959963984540054
BOOTSTRAP_SAMPLES = 2000
LEVEL = 0.05
FEWEST_GROUPS = 10  # a bootstrap over fewer is too sure of itself
CACHED_GROUPS = 2000  # their draws take 32 MB
CELLS_AT_A_TIME = 50_000  # so that they stay in the cache

Interval: TypeAlias = tuple[float, float]


def wilson_interval(correct: float, total: int) -> Interval:
    share, spread = correct / total, Z_95**2 / total
    centre = (share + spread / 2) / (1 + spread)
    half = math.sqrt(spread * share * (1 - share) + spread**2 / 4) / (1 + spread)
    return max(0.0, centre - half), min(1.0, centre + half)


def sentence_interval(correct: Flags, sentences: Indices, seed: int) -> Interval:
    low, high = percentile_interval(_bootstrap_means(correct, sentences, seed))
    if low == high:  # every draw agrees when all rows are right, which is no certainty
        count = len(np.unique(sentences))
        return wilson_interval(round(low * count), count)
    return low, high


def mean_interval(values: NDArray[Any], sentences: Indices, seed: int) -> Interval:
    return percentile_interval(_bootstrap_means(values, sentences, seed))


def paired_test(a: Flags, b: Flags, sentences: Indices | None = None) -> tuple[Interval, float]:
    """The 95% interval of b's accuracy minus a's on the same rows, and the p-value of none."""
    gains, losses = int((b & ~a).sum()), int((a & ~b).sum())
    low, high = -_tango_bound(losses, gains, len(a)), _tango_bound(gains, losses, len(a))
    p_value = mcnemar(gains, losses)
    if sentences is not None:
        # The bootstrap is too sure when few rows differ, so the more cautious answer counts.
        draws = _bootstrap_means(b.astype(int) - a, sentences, seed=0)
        (lowest, highest), by_bootstrap = bootstrap_test(draws, (gains - losses) / len(a))
        low, high, p_value = min(low, lowest), max(high, highest), max(p_value, by_bootstrap)
    return (low, high), p_value


def bootstrap_test(draws: NDArray[np.float64], seen: float) -> tuple[Interval, float]:
    """The interval of a difference from its bootstrap `draws`, and the p-value of none."""
    as_far = int((np.abs(draws - seen) >= abs(seen) - 1e-12).sum())
    return percentile_interval(draws), (as_far + 1) / (len(draws) + 1)


def percentile_interval(draws: Sequence[float] | NDArray[np.float64]) -> Interval:
    low, high = np.quantile(draws, [LEVEL / 2, 1 - LEVEL / 2]).tolist()
    return low, high


def difference_interval(a: float, a_interval: Interval, b: float, b_interval: Interval) -> Interval:
    """Of a minus b, where the rows' outcomes are not known (Newcombe, 1998)."""
    below = math.hypot(a - a_interval[0], b_interval[1] - b)
    above = math.hypot(a_interval[1] - a, b - b_interval[0])
    return a - b - below, a - b + above


def resamplings(rows: int, groups: Indices | None, seed: int) -> Iterator[Indices]:
    """How often each bootstrap draw has each row, a few draws at a time. Groups are drawn whole."""
    _, group_of = np.unique(np.arange(rows) if groups is None else groups, return_inverse=True)
    count = int(group_of.max()) + 1
    draws = iter(_all_draws(count, seed)) if count <= CACHED_GROUPS else _times_drawn(count, seed)
    while some := list(islice(draws, 1 + CELLS_AT_A_TIME // rows)):
        yield np.array(some, np.intp)[:, group_of]


def mcnemar(gains: int, losses: int) -> float:
    """The exact two-sided p-value, from the rows on which two models differ."""
    total, steps = gains + losses, np.arange(min(gains, losses))
    log_binomials = np.cumsum([0, *np.log((total - steps) / (steps + 1))])
    return min(1.0, 2 * float(np.exp(log_binomials - total * math.log(2)).sum()))


def holm(p_values: Sequence[float]) -> list[float]:
    order = np.argsort(p_values)
    corrected = np.empty(len(order))
    corrected[order] = np.maximum.accumulate(np.sort(p_values) * np.arange(len(order), 0, -1))
    return [min(1.0, value) for value in corrected.tolist()]


def _tango_bound(gains: int, losses: int, rows: int) -> float:
    """The upper end of the score interval of Tango (1998), which is Wilson's for paired rows."""
    low, high = (gains - losses) / rows, 1.0
    for _ in range(50):
        delta = (low + high) / 2
        slope = (2 * rows - gains + losses) * delta - gains - losses
        root = math.sqrt(max(0, slope**2 + 8 * rows * losses * delta * (1 - delta)))
        variance = (root - slope) / 2 + rows * delta * (1 - delta)
        inside = (gains - losses - rows * delta) ** 2 < Z_95**2 * variance
        low, high = (delta, high) if inside else (low, delta)
    return high


def _bootstrap_means(values: NDArray[Any], sentences: Indices, seed: int) -> NDArray[np.float64]:
    """Means over draws of whole sentences, because rows of one sentence are not independent."""
    _, sentences = np.unique(sentences, return_inverse=True)
    totals = np.column_stack([np.bincount(sentences, weights=values), np.bincount(sentences)])
    if len(totals) <= CACHED_GROUPS:
        drawn = _all_draws(len(totals), seed) @ totals
    else:
        drawn = np.array([times @ totals for times in _times_drawn(len(totals), seed)])
    return np.asarray(drawn[:, 0] / drawn[:, 1])


@lru_cache(maxsize=2)
def _all_draws(groups: int, seed: int) -> NDArray[np.float64]:
    """Kept, because every layer of a task is tested on the same draws."""
    return np.array(list(_times_drawn(groups, seed)), np.float64)


def _times_drawn(groups: int, seed: int) -> Iterator[Indices]:
    rng = np.random.default_rng(seed)
    for _ in range(BOOTSTRAP_SAMPLES):
        yield np.bincount(rng.integers(groups, size=groups), minlength=groups)
