"""A probe's report, arranged for its page."""

from collections.abc import Sequence
from typing import Any

from probing.exports.scores import ANALYSES, BASELINES, MORE, SCORES, Column, score_table
from probing.exports.table import number
from probing.report import Report
from probing.results.verdicts import LOW_COVERAGE, is_held_down_by_coverage, strongest_baseline
from probing.schema import BASELINE_NAMES, FINAL, Score

DRAWN = ("task", "layer", "checkpoint", "value", "interval")

parse = Report.from_dict


def context(report: dict[str, Any]) -> dict[str, Any]:
    return arrange(parse(report))


def arrange(report: Report) -> dict[str, Any]:
    best = report.select()
    names = {task.id: task.name for task in report.tasks}
    low = [score for score in best.values() if score.coverage < LOW_COVERAGE]
    held_down = [score for score in low if is_held_down_by_coverage(score, report)]
    least = min(held_down or low, key=lambda score: score.coverage, default=None)
    earlier = [checkpoint.name for checkpoint in report.checkpoints[:-1]]
    return {
        "report": report,
        "layers": report.layers,
        "earlier": earlier,
        "tables": {
            "scores": _table(report, (*SCORES, *BASELINES), earlier),
            "more": _table(report, MORE),
            "analyses": _table(report, ANALYSES),
        },
        "lookup": report.checkpoints[-1].lookup,
        "least_covered": least,
        "least_covered_name": least and names[least.task],
        "low_coverage_tasks": len(low),
        "held_down_tasks": len(held_down),
        "has_private_text": any(task.is_private for task in report.tasks),
        "detailed": [(place, task) for place, task in enumerate(report.tasks) if task.id in best],
        "chart_data": _chart_data(report),
    }


def _table(
    report: Report, columns: Sequence[Column], earlier: Sequence[str] = ()
) -> dict[str, Any]:
    """A row for each task and layer, of which the page shows one layer at a time."""
    best, order = report.select(), {task.id: place for place, task in enumerate(report.tasks)}
    scores = [score for score in report.scores if score.checkpoint == FINAL]
    scores.sort(key=lambda score: order[score.task])
    values = {(s.task, s.layer, s.checkpoint): s.value for s in report.scores}
    table = score_table(report, scores, columns)
    split = table.text_columns
    table.header[split:split] = earlier
    for score, row in zip(scores, table.rows, strict=True):
        row[split:split] = [number(values.get((score.task, score.layer, n))) for n in earlier]
    marks = [{"layer": score.layer, "best": best[score.task] is score} for score in scores]
    return {**vars(table), "marked_rows": list(zip(marks, table.rows, strict=True))}


def _chart_data(report: Report) -> dict[str, Any]:
    best = report.select()
    tasks = [task for task in report.tasks if task.id in best]
    after = {(cell.erased, cell.task): cell.accuracy for cell in report.erasure}
    return {
        "metric": report.metric.title(),
        "tasks": [{"id": task.id, "name": task.name} for task in tasks],
        "layers": report.layers,
        "checkpoints": [checkpoint.name for checkpoint in report.checkpoints],
        "finalEpoch": report.final_epoch,
        "best": {task: score.layer for task, score in best.items()},
        "scores": [_point(score, report) for score in report.scores],
        "curves": [
            {"name": task.name, "points": mdl.curve} for task in tasks if (mdl := best[task.id].mdl)
        ],
        "erasure": {
            "names": [task.name for task in tasks],
            "drops": [
                [score.value - after[erased, task] for task, score in best.items()]
                for erased in best
                if after
            ],
        },
    }


def _point(score: Score, report: Report) -> dict[str, Any]:
    point = {name: getattr(score, name) for name in DRAWN}
    if score.checkpoint == FINAL:
        baselines = {name: score.figures.get(name) for name in BASELINE_NAMES}
        point |= {"baselines": baselines, "strongest": strongest_baseline(score, report)._asdict()}
    return point
