"""Ranking models by their mean share, and telling them apart by a paired test.

The tasks and languages are fixed; what is sampled is their test rows. A language's tasks share
words and sentences, and a report does not say which. So their errors are taken to be fully
correlated, which is the worst case, and only languages are independent of each other.
"""

from collections import defaultdict
from collections.abc import Sequence
from itertools import combinations

import numpy as np

from probing.metrics.statistics import LEVEL, holm
from probing.studies.schema import Contrast, Standing
from probing.studies.statistics.shares import Array, Contest
from probing_data.minimal_pairs.blimp import BLIMP
from probing_data.task import OWN, InputType

MAY_BE_TRANSLATED = (
    InputType.SENTENCE,
    InputType.WORD_IN_SENTENCE,
    InputType.TWO_WORDS_IN_SENTENCE,
)


def shared_by_all(contests: Sequence[Contest]) -> list[Contest]:
    """Those in which every model takes part that has any score."""
    models = {model for contest in contests for model in contest.models}
    return [contest for contest in contests if len(contest.models) == len(models)]


def rank(contests: Sequence[Contest]) -> tuple[tuple[Standing, ...], tuple[Contrast, ...]]:
    """All the `contests` have the same models, in one order."""
    if not contests:
        return (), ()
    models, means = contests[0].models, np.mean([each.shares for each in contests], axis=0)
    order = np.argsort(-means, kind="stable").tolist()
    a, b = _pairs(order)
    covariances = np.array([each.share_covariance for each in contests])
    own = covariances.diagonal(axis1=1, axis2=2) + [each.baseline_variance for each in contests]
    margins = _margins(*_error_of_mean(own, contests))
    errors, freedom = _error_of_mean(_variance_of_differences(covariances, a, b), contests)
    gaps = means[a] - means[b]
    p_values = _p_values(gaps, errors, freedom)
    contrasts = tuple(
        Contrast(models[one], models[other], gap, (gap - margin, gap + margin), p_value)
        for one, other, gap, margin, p_value in zip(
            a, b, gaps.tolist(), _margins(errors, freedom), p_values, strict=True
        )
    )
    apart = {(each.a, each.b) for each in contrasts if each.p_value < LEVEL}

    def standing(place: int) -> Standing:
        model, mean, margin = models[place], float(means[place]), margins[place]
        others = [models[other] for other in order if other != place]
        return Standing(
            model,
            mean,
            (max(-1.0, mean - margin), min(1.0, mean + margin)),
            1 + sum((other, model) in apart for other in others),
            tuple(other for other in others if apart.isdisjoint({(model, other), (other, model)})),
        )

    return tuple(map(standing, order)), contrasts


def tied_with_best(contest: Contest) -> set[str]:
    """The best was picked on these very rows, so the correction is for all pairs of models."""
    order = np.argsort(-contest.values, kind="stable").tolist()
    a, b = _pairs(order)
    errors = np.sqrt(_variance_of_differences(contest.covariance, a, b))
    gaps, freedom = contest.values[a] - contest.values[b], np.array(max(contest.units - 1, 1))
    against_best = zip(order[1:], _p_values(gaps, errors, freedom), strict=False)
    return {contest.models[other] for other, p_value in against_best if p_value >= LEVEL}


def _pairs(order: list[int]) -> tuple[list[int], list[int]]:
    pairs = list(combinations(order, 2))
    return [one for one, _ in pairs], [other for _, other in pairs]


def _variance_of_differences(covariance: Array, a: list[int], b: list[int]) -> Array:
    return np.maximum(covariance[..., a, a] + covariance[..., b, b] - 2 * covariance[..., a, b], 0)


def _error_of_mean(variances: Array, contests: Sequence[Contest]) -> tuple[Array, Array]:
    """Its standard error over the `contests`, and Satterthwaite's degrees of freedom."""
    errors = np.sqrt(variances) / len(contests) + 1e-12
    freedom = np.array([[max(contest.units - 1, 1)] for contest in contests])
    blocks = _dependent(contests)
    of_blocks, looseness = blocks @ errors, blocks @ (errors / np.sqrt(freedom))
    variance = (of_blocks**2).sum(axis=0)
    return np.sqrt(variance), variance**2 / ((of_blocks * looseness) ** 2).sum(axis=0)


def _dependent(contests: Sequence[Contest]) -> Array:
    """Blocks × contests: 1 for those that may share test rows.

    That is a language, or all languages with the same rows, or with own sentences that may be
    translations of each other. BLiMP draws each of its sets by itself.
    """
    languages_with = defaultdict(set)
    for contest in contests:
        task = contest.task
        languages_with[task.checksum].add(contest.language)
        if task.suite in (OWN, "local") and task.input_type in MAY_BE_TRANSLATED:
            languages_with[f"{task.rows['test']} sentences"].add(contest.language)
    joined = set().union(*(each for each in languages_with.values() if len(each) > 1))
    keys = [
        ("" if it.language in joined else it.language, it.task.suite == BLIMP and it.task.id)
        for it in contests
    ]
    return np.array([[key == block for key in keys] for block in dict.fromkeys(keys)], np.float64)


def _margins(errors: Array, freedom: Array) -> list[float]:
    from scipy.special import stdtrit  # slow to import

    return list(map(float, errors * stdtrit(freedom, 1 - LEVEL / 2)))


def _p_values(gaps: Array, errors: Array, freedom: Array) -> list[float]:
    from scipy.special import stdtr

    return holm((2 * stdtr(freedom, -np.abs(gaps) / errors)).tolist())
