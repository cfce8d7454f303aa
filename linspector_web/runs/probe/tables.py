"""A probe's tables. They have a row for each task and layer, and show one layer at a time."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from linspector_web.runs.page import RowLayer
from probing.exports.report_tables import (
    ALL_BASELINES,
    FIT,
    OF_ANALYSIS,
    RANDOM_WEIGHTS,
    lead_columns,
)
from probing.exports.scores import MORE, SCORES, Column, erasure_table, score_table
from probing.exports.table import TextTable, number
from probing.report import Report
from probing.results.wording import Finding
from probing.schema import FINAL, Score


def score_tables(report: Report) -> dict[str, Any]:
    best, order = report.select(), {task.id: place for place, task in enumerate(report.tasks)}
    scores = [score for score in report.scores if score.checkpoint == FINAL]
    scores.sort(key=lambda score: order[score.task])
    row_layers = [RowLayer(score.layer, best[score.task] is score) for score in scores]

    def table(*columns: Column) -> TextTable:
        return score_table(report, scores, columns)

    def analysis(finding: Finding) -> dict[str, Any]:
        if finding.analysis == "erasure":
            return {"finding": finding, "table": erasure_table(report), "row_layers": ()}
        numbers = table(SCORES[0], *OF_ANALYSIS[finding.analysis])
        return {"finding": finding, "table": numbers, "row_layers": row_layers}

    lead = lead_columns(scores)
    return {
        "row_layers": row_layers,
        "tables": {
            "scores": table(*lead, RANDOM_WEIGHTS),
            "baselines": table(*ALL_BASELINES).about("All baselines"),
            "more": table(*(each for each in FIT if each not in lead), *MORE).about("More figures"),
            "checkpoints": _by_checkpoint(report, scores),
        },
        "analyses": list(map(analysis, report.findings())),
    }


def _by_checkpoint(report: Report, scores: Sequence[Score]) -> TextTable:
    names = [checkpoint.name for checkpoint in report.checkpoints]
    values = {(each.task, each.layer, each.checkpoint): each.value for each in report.scores}
    table = score_table(report, scores, ()).about("At each checkpoint")
    rows = [
        [*row, *(number(values.get((score.task, score.layer, name))) for name in names)]
        for score, row in zip(scores, table.rows, strict=True)
    ]
    return replace(table, header=[*table.header, *names], rows=rows)
