"""What a figure for a paper shows, as plain values. Light to import: `drawing` has Matplotlib."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, TypeAlias

from probing_data.errors import InputError

ImageFormat: TypeAlias = Literal["pdf", "svg", "png"]
MEDIA_TYPES: dict[ImageFormat, str] = {
    "pdf": "application/pdf",
    "svg": "image/svg+xml",
    "png": "image/png",
}


@dataclass(frozen=True)
class Series:
    name: str
    values: Sequence[float | None]
    intervals: Sequence[tuple[float, float] | None] | None = None
    baseline: bool = False  # drawn in grey, behind the others
    places: Sequence[float] | None = None  # on the x axis of `Lines`. Default: 0, 1, 2…


@dataclass(frozen=True)
class Dots:
    """A row for each name, with a dot and its interval for each series."""

    title: str  # in the page's menu; a paper has its own caption
    rows: Sequence[str]
    series: Sequence[Series]
    axis: str
    reference: float | None = None  # a value that gets a line, such as no difference


@dataclass(frozen=True)
class Lines:
    """Curves in panels that share their axes."""

    title: str
    panels: Sequence[tuple[str, Sequence[Series]]]  # each with its heading
    x_axis: str
    y_axis: str
    ticks: Sequence[str] | None = None  # the names of the places 0, 1, 2…


@dataclass(frozen=True)
class Heatmap:
    title: str
    rows: Sequence[str]
    columns: Sequence[str]
    values: Sequence[Sequence[float | None]]
    scale: str
    row_axis: str = ""
    column_axis: str = ""


Figure: TypeAlias = Dots | Lines | Heatmap


def format_of(path: str | os.PathLike[str]) -> ImageFormat:
    if (suffix := Path(path).suffix.lower().lstrip(".")) not in MEDIA_TYPES:
        raise InputError(f"Cannot draw {path}. End a figure's name with .pdf, .svg or .png.")
    return suffix


def choose(figures: Mapping[str, Figure], name: str | None) -> Figure:
    """Without a name, the first."""
    if not figures:
        raise InputError("This result has nothing to draw.")
    if name and name not in figures:
        raise InputError(f"This result has no figure '{name}'. It has: {', '.join(figures)}.")
    return figures[name or next(iter(figures))]
