"""Tasks whose labels are numbers: ridge regression, scored by Spearman's correlation."""

from base64 import b64decode

import numpy as np
import pytest
from scipy.stats import spearmanr
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import Ridge
from sklearn.metrics import r2_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import probing
from linspector_web.pages.standalone import standalone_page
from probing.baselines.sparse import RIDGE_L2_PATH
from probing.metrics.spearman import METRIC as SPEARMAN
from probing.probes.converged import RIDGE_L2_PATH as L2_PATH
from tests.browser import fits_a_phone, visit
from tests.probing.made_up import blobs, table_of, write_task

TRAIN, DEV, TEST = slice(300), slice(300, 400), slice(400, None)


def measured(seed=0, width=40):
    """Features of very different sizes, and a noisy number that is far from zero."""
    rng = np.random.default_rng(seed)
    features = rng.standard_normal((500, width))
    numbers = 1900 + features[:, :3].sum(axis=1) + 2 * rng.standard_normal(500)
    return (features * np.logspace(-2, 2, width) + 5).astype("f4"), numbers.round(1)


def tuned(features, numbers, path, *steps):
    fits = [
        make_pipeline(*steps, Ridge(l2 * 300)).fit(features[TRAIN], numbers[TRAIN]) for l2 in path
    ]
    return max(fits, key=lambda fit: fit.score(features[DEV], numbers[DEV]))


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    features, numbers = measured()
    task = write_task(tmp_path_factory.mktemp("tasks") / "year", numbers)
    return probing.probe(table_of(features), "de", task_dirs=[task], analyses="mdl,erasure")


@pytest.mark.parametrize("width", [3, 40, 400])
def test_the_probe_agrees_with_scikit_learn(tmp_path, width):
    features, numbers = measured(width=width)
    task = write_task(tmp_path / "t", numbers)
    (score,) = probing.probe(table_of(features), "de", task_dirs=[task]).scores
    oracle = tuned(features.astype(float), numbers, L2_PATH, StandardScaler())
    predicted = oracle.predict(features[TEST])
    assert (score.metric, score.l2) == ("spearman", oracle[-1].alpha / 300)
    assert score.value == pytest.approx(spearmanr(predicted, numbers[TEST]).statistic, abs=1e-3)
    assert score.r2 == pytest.approx(r2_score(numbers[TEST], predicted), abs=1e-3)


def test_the_spelling_baseline_agrees_with_scikit_learn(tmp_path):
    numbers = np.arange(500) % 10 + np.random.default_rng(0).normal(size=500).round(2)
    task = write_task(tmp_path / "t", numbers)
    (score,) = probing.probe(table_of(blobs()[0]), "de", task_dirs=[task]).scores
    words = [f"#w{row}#" for row in range(500)]
    counter = CountVectorizer(analyzer="char", ngram_range=(1, 4)).fit(words[TRAIN])
    counts = counter.transform(words).toarray()
    predicted = tuned(counts, numbers, RIDGE_L2_PATH).predict(counts[TEST])
    assert score.spelling == pytest.approx(spearmanr(predicted, numbers[TEST]).statistic, abs=0.01)
    assert score.spelling > 0.8 > score.majority == 0


def test_a_bootstrap_draw_is_spearmans_correlation_of_its_rows():
    rng = np.random.default_rng(0)
    predicted, true = rng.integers(6, size=(2, 50))
    times = rng.multinomial(50, np.ones(50) / 50, size=5)
    expected = [spearmanr(predicted.repeat(n), true.repeat(n)).statistic for n in times]
    outcomes = SPEARMAN.outcomes(predicted[None], true)
    assert SPEARMAN.resampled(outcomes, times) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("rows", "r"), [(100, 0.5), pytest.param(300, 0.8, marks=pytest.mark.slow)]
)
def test_intervals_cover_the_true_correlation(rows, r):
    rng, truth, hits = np.random.default_rng(0), 6 / np.pi * np.arcsin(r / 2), []
    for _ in range(400):
        x, y = rng.multivariate_normal([0, 0], [[1, r], [r, 1]], rows).T
        low, high = SPEARMAN.interval(SPEARMAN.outcomes(x[None], y), None, 0)
        hits.append(low <= truth <= high)
    assert 0.93 <= np.mean(hits) <= 0.97


@pytest.mark.parametrize("width", [50, 600])
@pytest.mark.parametrize("words", [500, 60])
def test_noise_does_not_encode_a_number(tmp_path, width, words):
    rng = np.random.default_rng(width)
    rating, order = rng.normal(size=words).round(3), rng.permutation(500) % words
    for name, rows in zip(("train", "dev", "test"), (TRAIN, DEV, TEST), strict=True):
        (tmp_path / f"{name}.txt").write_text("".join(f"w{n}\t{rating[n]}\n" for n in order[rows]))
    noise = table_of(rng.standard_normal((words, width)))
    assert not any(
        "Encoded" in line for line in probing.probe(noise, "de", task_dirs=[tmp_path]).summary()
    )


def test_a_number_has_verdicts_analyses_and_exports(report, tmp_path):
    (score,) = report.scores
    assert report.summary()[0] == "Encoded in part: year."
    assert abs(report.erasure[0].accuracy) < 0.2 < 0.4 < score.value
    assert "mdl analysis was left out" in report.notices[-1].text
    assert "ridge regression" in report.methods()
    assert "logistic" not in report.methods()
    assert report.table().header[:3] == ["Task", "Spearman", "95% interval"]
    assert "R²" in report.tables()[2].header
    report.save(tmp_path / "r.json")
    assert probing.Report.load(tmp_path / "r.json") == report
    assert np.frombuffer(b64decode(score.outcomes), "<f4").max() < 100  # places, not the years


def test_numbers_are_compared_and_stand_beside_classes(report, tmp_path):
    features, numbers = measured()
    tasks = [write_task(tmp_path / "year", numbers), write_task(tmp_path / "late", numbers > 1900)]
    blind = probing.probe(table_of(features[:, 3:]), "de", task_dirs=tasks)
    assert [row[:2] for row in blind.table().rows] == [["late", "accuracy"], ["year", "spearman"]]
    assert "Not clearly better than" in blind.summary()[0]
    (difference,) = probing.compare(blind, report).differences
    assert difference.difference == pytest.approx(
        report.scores[0].value - blind.score("year").value
    )
    assert difference.interval[0] > 0
    assert difference.p_value < 0.01


def test_the_page_shows_predicted_against_true_values(browser, report, tmp_path):
    (saved := tmp_path / "r.html").write_text(standalone_page(report))
    with visit(browser, saved.as_uri()) as page:
        page.goto(saved.as_uri())
        page.click("#details summary")
        page.wait_for_selector("#predictions svg")
        drawn = page.evaluate("Highcharts.charts.at(-1).series[0].points.map((p) => [p.x, p.y])")
        assert spearmanr(drawn).statistic == pytest.approx(report.scores[0].value)
        assert page.locator("#number-errors tbody tr").count() == 20
        assert fits_a_phone(page)


def test_units_do_not_take_each_number_for_a_class(tmp_path):
    vectors, numbers = measured(width=4)
    task = write_task(tmp_path / "rating", numbers)
    with pytest.raises(probing.InputError, match="are numbers"):
        probing.explain_units(table_of(vectors), language="de", task="rating", task_dirs=[task])
