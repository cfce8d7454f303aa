"""What the charts of a saved result page draw."""

from dataclasses import replace

import pytest

import probing
from linspector_web.pages.standalone import standalone_page
from tests.browser import visit
from tests.probing.made_up import blobs, table_of, write_task, write_vectors

SERIES = """id => Highcharts.charts.find((chart) => chart?.renderTo.id === id).series
    .filter((each) => each.visible)
    .map((each) => [each.type, each.name, each.points.map((p) => p.high ?? p.y ?? null)])"""


@pytest.fixture(scope="module")
def stopped_early(tmp_path_factory):
    """The model is its first epoch."""
    folder, (vectors, labels) = tmp_path_factory.mktemp("run"), blobs()
    epochs = [
        write_vectors(folder / f"epoch{number}.vec", table_of(each))
        for number, each in enumerate((vectors, blobs(seed=1)[0]), 1)
    ]
    task = write_task(folder / "t", labels)
    return probing.probe(epochs[0], "de", task_dirs=[task], checkpoints=epochs)


def series_of(browser, report, chart, tmp_path):
    (saved := tmp_path / "r.html").write_text(standalone_page(report))
    with visit(browser, saved.as_uri()) as page:
        page.goto(saved.as_uri())
        page.wait_for_selector(f"#{chart} svg")
        return page.evaluate(SERIES, chart)


def test_the_strongest_baseline_is_drawn(browser, stopped_early, tmp_path):
    *earlier, final = stopped_early.scores
    report = replace(stopped_early, scores=(*earlier, final.with_figures(random_weights=0.7)))
    drawn = {name: values for _, name, values in series_of(browser, report, "task-chart", tmp_path)}
    assert list(drawn) == [
        "epoch1.vec (final)",
        "epoch2.vec",
        "Strongest baseline",
        "Random weights",
    ]
    assert drawn["Strongest baseline"] == [0.7]


def test_the_model_stands_at_its_epoch_or_apart(browser, stopped_early, tmp_path):
    first, second, final = stopped_early.scores
    band = ["arearange", "t", [first.interval[1], second.interval[1]]]
    assert series_of(browser, stopped_early, "epoch-chart", tmp_path) == [
        ["line", "t", [first.value, second.value]],
        band,
    ]
    *epochs, model = stopped_early.checkpoints
    other = replace(model, fingerprint="other", vectors_checksum="other")
    unknown = replace(stopped_early, checkpoints=(*epochs, other))
    assert series_of(browser, unknown, "epoch-chart", tmp_path) == [
        ["line", "t", [first.value, second.value, None, final.value]],
        band,
        ["errorbar", "t", [final.interval[1]]],
    ]
