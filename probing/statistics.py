"""How far a score, or a difference of two, could move with another sample of test rows."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from probing.arrays import Flags, Indices

Z_95 = 1.959963984540054
BOOTSTRAP_SAMPLES = 2000


def wilson_interval(correct: int, total: int) -> tuple[float, float]:
    share, spread = correct / total, Z_95**2 / total
    centre = (share + spread / 2) / (1 + spread)
    half = math.sqrt(spread * share * (1 - share) + spread**2 / 4) / (1 + spread)
    return max(0.0, centre - half), min(1.0, centre + half)


def sentence_interval(correct: Flags, sentences: Indices, seed: int) -> tuple[float, float]:
    low, high = np.quantile(_bootstrap(correct, sentences, seed), [0.025, 0.975])
    if low == high:  # every draw agrees when all rows are right, which is no certainty
        count = len(np.unique(sentences))
        return wilson_interval(round(low * count), count)
    return float(low), float(high)


def paired_test(
    a: Flags, b: Flags, sentences: Indices | None = None
) -> tuple[tuple[float, float], float]:
    """The 95% interval of b's accuracy minus a's on the same rows, and the p-value of none."""
    gains, losses = int((b & ~a).sum()), int((a & ~b).sum())
    low, high = -_tango_bound(losses, gains, len(a)), _tango_bound(gains, losses, len(a))
    p_value = mcnemar(gains, losses)
    if sentences is not None:
        # The bootstrap is too sure when few rows differ, so the more cautious answer counts.
        draws = _bootstrap(b.astype(int) - a, sentences, seed=0)
        lowest, highest = np.quantile(draws, [0.025, 0.975]).tolist()
        seen = (gains - losses) / len(a)
        as_far = int((np.abs(draws - seen) >= abs(seen) - 1e-12).sum())
        low, high = min(low, lowest), max(high, highest)
        p_value = max(p_value, (as_far + 1) / (len(draws) + 1))
    return (low, high), p_value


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


def _bootstrap(values: NDArray[Any], sentences: Indices, seed: int) -> NDArray[np.float64]:
    """Means over draws of whole sentences, because rows of one sentence are not independent."""
    _, sentences = np.unique(sentences, return_inverse=True)
    sums, rows = np.bincount(sentences, weights=values), np.bincount(sentences)
    generator = np.random.default_rng(seed)
    draws = (generator.integers(len(rows), size=len(rows)) for _ in range(BOOTSTRAP_SAMPLES))
    return np.array([sums[draw].sum() / rows[draw].sum() for draw in draws])
