"""A study's ranking, with each interval drawn in its row, and the tests behind its ties."""

from collections.abc import Sequence
from typing import Any

from probing.exports.table import TextTable, p_value
from probing.studies.schema import Standing, StudyRecord
from probing.studies.wording import points

MARGIN = 4  # percent of the plot's width, so that no mark is cut


def ranking_plot(ranking: Sequence[Standing]) -> dict[str, Any]:
    """Places are in percent of the plot's width. The baseline, at 0, is always in sight."""
    least = min(0, *(each.interval[0] for each in ranking))
    span = max(0, *(each.interval[1] for each in ranking)) - least or 1

    def place(share: float) -> str:
        return f"{MARGIN + (100 - 2 * MARGIN) * (share - least) / span:.1f}%"

    rows = [
        {
            "standing": each,
            "mean": f"{points(each.mean)}%",
            "interval": " to ".join(f"{points(end)}%" for end in each.interval),
            "dot": place(each.mean),
            "ends": list(map(place, each.interval)),
        }
        for each in ranking
    ]
    return {"zero": place(0), "rows": rows}


def contrast_table(study: StudyRecord) -> TextTable:
    def in_points(share: float) -> str:
        return f"{round(share * 100, 1) + 0.0:.1f}".replace("-", "−")

    rows = [
        [
            *(each.a, each.b, in_points(each.difference)),
            *(" to ".join(map(in_points, each.interval)), p_value(each.p_value)),
        ]
        for each in study.contrasts
    ]
    return TextTable(
        "The paired test of each two models' means.",
        ["Higher mean", "Lower mean", "Difference", "95% interval", "p (Holm)"],
        rows,
        2,
        {
            "Difference": "is in percentage points",
            "95% interval": "is for each pair by itself",
            "p (Holm)": "is corrected across all pairs, and below 0.05 two models are not tied",
        },
    )
