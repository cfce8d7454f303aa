"""Figures show the result's own numbers, at a column's width, whatever the names."""

import io
import re
from dataclasses import replace

import numpy as np
import pytest
from matplotlib.image import imread

import probing
from probing.exports.figures import Dots, Heatmap, Lines, Series, style
from probing.exports.figures.drawing import canvas_of, draw
from probing.results.baselines import strongest_baseline
from tests.probing.made_up import blobs, table_of, write_task, write_vectors


@pytest.fixture(scope="module")
def report():
    vectors, labels = blobs()
    layers = {f"hidden.{number}": vectors[:, : 2 + 3 * number] for number in range(3)}
    return probing.probe_arrays(layers, labels.astype(str))


def test_a_curve_has_each_layers_score_and_strongest_baseline(report):
    assert list(report.figures()) == ["layers", "tasks"]
    (axes,) = (canvas := canvas_of(report.figures()["layers"])).axes
    probe, baseline = axes.lines
    assert list(probe.get_ydata()) == [each.value for each in report.scores]
    assert list(baseline.get_ydata()) == [
        strongest_baseline(each, report).value for each in report.scores
    ]
    assert [tick.get_text() for tick in axes.get_xticklabels()] == ["0", "1", "2"]
    assert canvas.get_supxlabel() == "Layer (hidden.N)"


def test_a_comparison_shows_the_difference_and_its_interval(report):
    comparison = probing.compare(report, report, layers=["hidden.0", "hidden.2"])
    (difference,), (axes,) = (
        comparison.differences,
        canvas_of(comparison.figures()["differences"]).axes,
    )
    assert list(axes.lines[0].get_xdata()) == [difference.difference]
    assert tuple(axes.collections[0].get_segments()[0][:, 0]) == difference.interval


def test_a_heatmap_puts_each_value_in_its_row_and_column():
    heatmap = Heatmap("", ["a", "b"], ["de", "fi", "tr"], [[0.1, None, 0.3], [0.4, 0.5, 0.6]], "")
    axes = canvas_of(heatmap).axes[0]
    places = {text.get_text(): text.get_position() for text in axes.texts}
    assert places["0.300"] == (2.5, 0.5) and places["0.400"] == (0.5, 1.5) and len(places) == 5
    assert axes.yaxis_inverted()


def test_a_pdf_is_one_column_wide_has_no_type_3_fonts_and_repeats_exactly(report):
    pdf = report.draw("pdf")
    width = float(re.search(rb"/MediaBox \[ 0 0 ([\d.]+)", pdf)[1])
    assert width / 72 * 2.54 == pytest.approx(7.7, abs=0.01)
    assert b"/Type3" not in pdf
    assert report.draw("pdf") == pdf


def test_series_differ_without_colour():
    looks = [style.look(number, baseline=False) for number in range(20)]
    assert len({(look["marker"], look["linestyle"]) for look in looks}) == 20


@pytest.mark.filterwarnings("error")  # Matplotlib warns when the names leave no room for the axes
@pytest.mark.parametrize("kind", ["dots", "lines", "heatmap"])
def test_long_and_odd_names_stay_text_and_inside_the_figure(kind):
    names = [r"$\broken{", "_hidden", "<b>&", *(f"{'wordy-' * 20}{n}" for n in range(5))]
    series = [Series(name, np.linspace(0, 1, 8).tolist()) for name in names]
    figure = {
        "dots": Dots("", names, series, "Accuracy"),
        "lines": Lines("", [(name, series[:2]) for name in names[:3]], "Layer", "Accuracy", names),
        "heatmap": Heatmap("", names, names, [each.values for each in series], "Accuracy"),
    }[kind]
    image = imread(io.BytesIO(draw(figure, "png")))
    assert image.min() < 0.5
    assert all(edge.min() == 1 for edge in (image[0], image[-1], image[:, 0], image[:, -1]))


def test_an_unknown_name_or_format_is_refused(report, tmp_path):
    with pytest.raises(probing.InputError, match="It has: layers, tasks"):
        report.draw("pdf", "epochs")
    with pytest.raises(probing.InputError, match=r"\.pdf, \.svg or \.png"):
        report.save_figure(tmp_path / "figure.jpg")
    with pytest.raises(probing.InputError, match="nothing to draw"):
        replace(report, scores=()).draw("pdf")


def test_the_command_draws_figures(linspector, tmp_path):
    vectors, labels = blobs()
    model = write_vectors(tmp_path / "toy.vec", table_of(vectors))
    probe = ("probe", model, "-l", "de", "--task-dir", write_task(tmp_path / "task", labels))
    saved, figure = tmp_path / "report.json", tmp_path / "Tasks.PNG"
    linspector(*probe, "--json", saved, "--figure", figure)
    assert figure.read_bytes() == probing.Report.load(saved).draw("png", "tasks")
    linspector("compare", saved, saved, "--figure", figure := tmp_path / "difference.svg")
    assert "<svg" in figure.read_text()
