"""A report's tables: first the scores beside their strongest baselines, and then the rest."""

from collections.abc import Sequence

from probing.exports.scores import (
    ANALYSES,
    BASELINES,
    SCORES,
    Column,
    erasure_table,
    score_table,
)
from probing.exports.table import TextTable
from probing.schema import RunRecord, Score

_SCORES = {column.field: column for column in (*SCORES, *BASELINES)}
LEAD = (
    _SCORES["value"],
    _SCORES["interval"],
    Column(
        "Strongest baseline",
        "strongest",
        "is the best {metric} reached without what the model learned; spelling counts only for a "
        "layer that sees letters",
    ),
    Column("Which", "strongest_name", worded=True),
)
RANDOM_WEIGHTS, COVERAGE = _SCORES["random_weights"], _SCORES["coverage"]
ALL_BASELINES = (_SCORES["majority"], *BASELINES)
FIT = tuple(column for column in SCORES if column not in (*LEAD, *ALL_BASELINES))
_ANALYSED = {column.field: column for column in (*ANALYSES, RANDOM_WEIGHTS)}
OF_ANALYSIS = {
    analysis: tuple(_ANALYSED[field] for field in fields)
    for analysis, fields in {
        "random-weights": ("random_weights",),
        "mdl": ("entropy_compression", "mdl_kbits", "compression"),
        "control": ("control_value", "selectivity"),
        "pair-features": ("pair_value",),
    }.items()
}


def lead_columns(scores: Sequence[Score]) -> tuple[Column, ...]:
    """A score with unknown words must not be read without its coverage."""
    return (*LEAD, COVERAGE) if any(score.coverage < 1 for score in scores) else LEAD


def report_tables(report: RunRecord) -> list[TextTable]:
    """Each task at its best layer. A table that would be empty is left out."""
    best = list(report.select().values())
    lead = lead_columns(best)
    parts = {
        "": lead,
        "All baselines": ALL_BASELINES,
        "Further figures": [column for column in FIT if column not in lead],
        "Analyses": ANALYSES,
    }
    tables = [score_table(report, best, columns).about(topic) for topic, columns in parts.items()]
    if report.erasure:
        tables.append(erasure_table(report))
    return [tables[0], *(each for each in tables[1:] if len(each.header) > each.text_columns)]
