"""Drawing a figure with Matplotlib."""

import io
import math
import threading
from collections.abc import Iterable, Mapping, Sequence
from string import digits
from typing import Any

import matplotlib.style
import numpy as np
from matplotlib.artist import Artist
from matplotlib.figure import Figure as Canvas
from numpy.typing import NDArray

from probing.exports.figures import Dots, Figure, Heatmap, ImageFormat, Lines, Series, style
from probing.exports.figures.style import COLUMN_WIDTH, TEXT_WIDTH, shortened
from probing.exports.table import number

NO_DATE = {"pdf": {"CreationDate": None}, "svg": {"Date": None}, "png": {}}
MOST_MARKERS = 8  # on a curve
MOST_NUMBERED_COLUMNS = 7  # of a heatmap at a column's width
LEVEL_CHARACTERS = 30  # that fit side by side below a heatmap, beside the longest names of rows
_settings = threading.Lock()  # Matplotlib's are global, and the site draws in threads


def draw(figure: Figure, image_format: ImageFormat) -> bytes:
    with _settings, matplotlib.style.context(["default", style.settings()]):
        canvas_of(figure).savefig(
            image := io.BytesIO(), format=image_format, metadata=NO_DATE[image_format]
        )
    return image.getvalue()


def canvas_of(figure: Figure) -> Canvas:
    match figure:
        case Dots():
            return _dots(figure)
        case Lines():
            return _lines(figure)
        case Heatmap():
            return _heatmap(figure)


def _dots(figure: Dots) -> Canvas:
    # Baselines stand on their row's line. The others share its height, so that intervals show.
    scored = [each.name for each in figure.series if not each.baseline]
    canvas = _canvas(COLUMN_WIDTH, 0.5 + len(figure.rows) * (0.1 + 0.06 * len(scored)))
    axes, handles, looks = canvas.subplots(), {}, _looks(figure.series)
    for series in figure.series:
        place = 0 if series.baseline else (scored.index(series.name) + 0.5) / len(scored) - 0.5
        heights = np.arange(len(figure.rows)) + 0.7 * place
        look: dict[str, Any] = looks[series.name] | {"linestyle": "none"}
        (handles[series.name],) = axes.plot(_numbers(series.values), heights, **look)
        if series.intervals:
            axes.hlines(heights, *_bounds(series), color=look["color"], zorder=look["zorder"])
    if figure.reference is not None:
        axes.axvline(figure.reference, color="black", linewidth=0.5)
    axes.set_yticks(range(len(figure.rows)), map(shortened, figure.rows))
    axes.set_ylim(len(figure.rows) - 0.5, -0.5)
    axes.grid()
    canvas.supxlabel(figure.axis, wrap=True)
    _legend(canvas, handles)
    return canvas


def _lines(figure: Lines) -> Canvas:
    count = len(figure.panels)
    columns = 1 if count == 1 else 2 if count <= 8 else 3
    rows = math.ceil(count / columns)
    ticks, x_axis = _short_ticks(figure)
    longest = max(map(len, ticks), default=0)
    upright = longest > 3
    canvas = _canvas(COLUMN_WIDTH, 0.4 + 0.05 * longest + rows * (0.4 + 1.2 / columns))
    grid = canvas.subplots(rows, columns, sharex=True, sharey=True, squeeze=False).ravel()
    handles, looks = {}, _looks(series for _, panel in figure.panels for series in panel)
    for axes, (heading, panel) in zip(grid, figure.panels, strict=False):
        for series in panel:
            places = series.places or range(len(series.values))
            look = looks[series.name] | {"markersize": 2.5}
            look["markevery"] = math.ceil(len(places) * columns / 2 / MOST_MARKERS)
            if series.baseline and len(places) > 1:
                look["marker"] = ""
            (handles[series.name],) = axes.plot(places, _numbers(series.values), **look)
            if series.intervals:
                axes.fill_between(places, *_bounds(series), color=look["color"], alpha=0.15, lw=0)
        axes.set_title(shortened(heading), fontsize=7 if columns < 3 else 5.5)
        axes.grid(axis="y")
    if ticks:
        shown = _thinned(len(ticks), 14 // columns)
        grid[0].set_xticks(shown, [ticks[place] for place in shown])
    for axes in grid[count:]:
        axes.remove()
    for axes in grid[count - columns : count]:  # the lowest of each column
        axes.tick_params(axis="x", labelbottom=True, labelrotation=90 if upright else 0)
        axes.xaxis.set_in_layout(axes in grid[-columns:])  # the others hang into an empty cell
    canvas.supxlabel(x_axis)
    canvas.supylabel(figure.y_axis)
    _legend(canvas, handles)
    return canvas


def _short_ticks(figure: Lines) -> tuple[list[str], str]:
    """The ticks and their axis. Of hidden.0, hidden.1 and so on, the axis takes the stem."""
    ticks = figure.ticks or ()
    stems = {tick.rstrip(digits) for tick in ticks}
    if len(stems) == 1 and (stem := stems.pop()) and stem not in ticks:
        return [tick.removeprefix(stem) for tick in ticks], f"{figure.x_axis} ({shortened(stem)}N)"
    return list(map(shortened, ticks)), figure.x_axis


def _heatmap(figure: Heatmap) -> Canvas:
    values = _numbers(figure.values)
    rows, columns = values.shape
    width = COLUMN_WIDTH if columns <= 2 * MOST_NUMBERED_COLUMNS else TEXT_WIDTH
    names = list(map(shortened, figure.columns))
    upright = columns * (max(map(len, names)) + 2) > LEVEL_CHARACTERS
    canvas = _canvas(
        width, (1.2 if upright else 0.9) + 0.17 * rows + 0.12 * figure.scale.count("\n")
    )
    axes = canvas.subplots()
    cells = axes.pcolormesh(values, cmap=style.HEAT, edgecolors="white", linewidth=0.4)
    axes.set_xticks(np.arange(columns) + 0.5, names, rotation=90 if upright else 0)
    axes.set_yticks(np.arange(rows) + 0.5, map(shortened, figure.rows))
    axes.set(xlabel=figure.column_axis, ylabel=figure.row_axis, ylim=(rows, 0))
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
    canvas.colorbar(cells, label=figure.scale, location="top", aspect=35, shrink=0.9)
    if columns <= MOST_NUMBERED_COLUMNS:
        for row, column in np.argwhere(~np.isnan(values)):
            value = values[row, column]
            colour = "black" if np.asarray(cells.norm(value)) > 0.55 else "white"
            middle = column + 0.5, row + 0.5
            axes.text(*middle, number(value), color=colour, size=5.5, ha="center", va="center")
    return canvas


def _canvas(width: float, height: float) -> Canvas:
    return Canvas((width, height), layout="constrained")


def _looks(series: Iterable[Series]) -> dict[str, dict[str, Any]]:
    """By name, so that a series is the same in every panel."""
    kinds = {each.name: each.baseline for each in series}
    return {
        name: style.look(list(kinds.values())[:place].count(baseline), baseline=baseline)
        for place, (name, baseline) in enumerate(kinds.items())
    }


def _legend(canvas: Canvas, handles: Mapping[str, Artist]) -> None:
    """Above the figure, which grows to hold it."""
    if len(handles) < 2:
        return
    names = list(map(shortened, handles))
    columns = max(1, min(len(names), 62 // (max(map(len, names)) + 7)))
    canvas.legend(handles.values(), names, loc="outside upper center", ncols=columns)
    canvas.set_figheight(canvas.get_figheight() + 0.1 + 0.125 * math.ceil(len(names) / columns))


def _thinned(count: int, most: int) -> list[int]:
    """Evenly spaced places, counted from the last, which is the model's output or the model."""
    return list(range(count - 1, -1, -math.ceil(count / most)))[::-1]


def _numbers(values: Sequence[Any]) -> NDArray[np.float64]:
    return np.array(values, float)  # None becomes NaN, which is not drawn


def _bounds(series: Series) -> NDArray[np.float64]:
    return _numbers([each or (None, None) for each in series.intervals or ()]).T
