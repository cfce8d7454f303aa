"""How far a score could move with another sample of test rows."""

import math

import numpy as np

from probing.arrays import Flags, Indices

Z_95 = 1.959963984540054
BOOTSTRAP_SAMPLES = 2000


def wilson_interval(correct: int, total: int) -> tuple[float, float]:
    share, spread = correct / total, Z_95**2 / total
    centre = (share + spread / 2) / (1 + spread)
    half = math.sqrt(spread * share * (1 - share) + spread**2 / 4) / (1 + spread)
    return max(0.0, centre - half), min(1.0, centre + half)


def sentence_interval(correct: Flags, sentences: Indices, seed: int) -> tuple[float, float]:
    """A bootstrap that draws whole sentences, because rows of one sentence are not independent."""
    _, sentences = np.unique(sentences, return_inverse=True)
    hits, rows = np.bincount(sentences, weights=correct), np.bincount(sentences)
    generator = np.random.default_rng(seed)
    draws = (generator.integers(len(rows), size=len(rows)) for _ in range(BOOTSTRAP_SAMPLES))
    accuracies = [hits[draw].sum() / rows[draw].sum() for draw in draws]
    low, high = np.quantile(accuracies, [0.025, 0.975])
    if low == high:  # every draw agrees when all rows are right, which is no certainty
        return wilson_interval(round(low * len(rows)), len(rows))
    return float(low), float(high)
