"""How figures look: at a column's width, and readable without colour."""

from typing import Any

from matplotlib.font_manager import get_font_names

COLUMN_WIDTH, TEXT_WIDTH = 3.03, 6.3  # inches, as in the ACL's template
LONGEST_NAME = 28

# From Okabe and Ito's palette for colour-blind readers. Their numbers have no common factor, so
# no two series are alike, and neighbours differ in marker and dashes too.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000")
MARKERS = "os^Dv<>P"
DASHES = ("-", (0, (5, 1.5)), (0, (4, 1, 1, 1)))
GREYS = ("#555555", "#999999")
BASELINE_MARKERS = "x|+"
BASELINE_DASHES = ((0, (3, 2)), (0, (1, 1.5)), (0, (6, 2)))
HEAT = "viridis"  # its lightness rises steadily


def look(number: int, *, baseline: bool) -> dict[str, Any]:
    """Of the series that is the `number`th of its kind."""
    choices = (GREYS, BASELINE_MARKERS, BASELINE_DASHES) if baseline else (COLOURS, MARKERS, DASHES)
    colour, marker, dashes = (each[number % len(each)] for each in choices)
    return {"color": colour, "marker": marker, "linestyle": dashes, "zorder": 2 if baseline else 3}


def shortened(name: str) -> str:
    """Names of layers and models differ at their ends or starts, so the middle gives way."""
    if len(name) <= LONGEST_NAME:
        return name
    return f"{name[: LONGEST_NAME // 3]}…{name[1 - LONGEST_NAME * 2 // 3 :]}"


def settings() -> dict[Any, Any]:
    other_scripts = sorted(name for name in get_font_names() if name.startswith("Noto Sans"))
    return {
        "font.family": ["DejaVu Sans", *other_scripts],
        "font.size": 7,
        "axes.titlesize": 7,
        "axes.titlepad": 3,
        "figure.labelsize": 7,
        "xtick.labelsize": 6,
        "ytick.labelsize": 6,
        "legend.fontsize": 6,
        "legend.frameon": False,
        "axes.linewidth": 0.5,
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.axisbelow": True,
        "xtick.major.width": 0.5,
        "ytick.major.width": 0.5,
        "xtick.major.size": 2,
        "ytick.major.size": 2,
        "grid.color": "#e6e6e6",
        "grid.linewidth": 0.5,
        "lines.linewidth": 1,
        "lines.markersize": 3.5,
        "lines.markeredgewidth": 0.8,
        "savefig.dpi": 300,
        "text.parse_math": False,  # a $ in a name stays text
        "pdf.fonttype": 42,  # publishers refuse Type 3 fonts
        "svg.hashsalt": "linspector",  # the same result gives the same file
    }
