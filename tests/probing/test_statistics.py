import numpy as np
import pytest
from scipy import optimize, stats
from statsmodels.stats.contingency_tables import mcnemar as oracle_mcnemar
from statsmodels.stats.multitest import multipletests

from probing.metrics import metrics
from probing.metrics.statistics import (
    holm,
    mcnemar,
    paired_test,
    sentence_interval,
    wilson_interval,
)


@pytest.mark.parametrize(("right", "rows"), [(0, 9), (9, 9), (805, 1000), (1, 2)])
def test_wilson(right, rows):
    expected = stats.binomtest(right, rows).proportion_ci(method="wilson")
    assert wilson_interval(right, rows) == pytest.approx(tuple(expected), abs=1e-12)


@pytest.mark.parametrize(("gains", "losses"), [(0, 0), (0, 7), (5, 5), (30, 48), (50_000, 50_700)])
def test_mcnemar(gains, losses):
    expected = oracle_mcnemar([[0, gains], [losses, 0]], exact=True).pvalue
    assert mcnemar(gains, losses) == pytest.approx(expected)


def test_holm():
    values = [0.04, 0.001, 0.6, 0.04, 0.011, 0.9]
    assert holm(values) == pytest.approx(multipletests(values, method="holm")[1])


def test_the_paired_interval_ends_where_the_score_test_rejects():
    counts = gains, losses, _ = 30, 12, 158
    a, b = np.repeat([False, True, True], counts), np.repeat([True, False, True], counts)
    for end, side in zip(paired_test(a, b)[0], (1, -1), strict=True):
        lost = optimize.minimize_scalar(
            lambda q, d=end: -stats.multinomial.logpmf(counts, 200, [q + d, q, 1 - 2 * q - d]),
            bounds=(1e-6, 0.3),
            options={"xatol": 1e-9},
        ).x
        z = (gains - losses - 200 * end) / (200 * (2 * lost + end * (1 - end))) ** 0.5
        assert z == pytest.approx(side * stats.norm.ppf(0.975), abs=1e-4)


@pytest.mark.parametrize("accuracy", [0.5, 0.65, 0.8, 0.9, 0.95])
def test_intervals_cover_and_a_true_null_is_rarely_rejected(accuracy):
    generator, covered = np.random.default_rng(0), []
    for _ in range(2000):
        luck = generator.random(1000)
        other = np.where(generator.random(1000) < 0.5, luck, generator.random(1000))
        a = luck < accuracy
        low, high = wilson_interval(a.sum(), 1000)
        (least, most), _ = paired_test(a, other < accuracy - 0.02)
        rejected = paired_test(a, other < accuracy)[1] < 0.05
        covered.append([low <= accuracy <= high, least <= -0.02 <= most, rejected])
    alone, paired, rejected = np.mean(covered, axis=0)
    assert 0.93 <= alone <= 0.97
    assert 0.93 <= paired <= 0.97
    assert rejected <= 0.06


def test_rows_of_one_sentence_count_as_one():
    a, b = np.random.default_rng(0).random((2, 200)) < 0.7
    sentences = np.repeat(np.arange(200), 5)
    expected = stats.bootstrap((a,), np.mean, method="percentile", rng=0).confidence_interval
    assert sentence_interval(a[sentences], sentences, 0) == pytest.approx(
        tuple(expected), abs=0.011
    )
    interval, p_value = paired_test(a[sentences], b[sentences], sentences)
    assert interval == pytest.approx(paired_test(a, b)[0], abs=0.015)
    assert p_value > paired_test(a[sentences], b[sentences])[1]


def test_a_few_groups_cannot_make_a_difference_significant():
    groups, accuracy = np.repeat(np.arange(4), 50), metrics()["accuracy"]
    wrong, right = np.zeros(200, bool), np.ones(200, bool)
    assert accuracy.compare(wrong, right, None)[1] < 1e-9
    assert accuracy.compare(wrong, right, groups)[1] == 2 / 2**4
