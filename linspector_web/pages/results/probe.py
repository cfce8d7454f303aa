"""A probe's report, arranged for its page."""

from collections.abc import Sequence
from typing import Any

from probing.exports.scores import ANALYSES, BASELINES, MORE, SCORES, Column, score_table
from probing.exports.table import number
from probing.records import FINAL
from probing.report import Report
from probing.summary import LOW_COVERAGE

parse = Report.from_dict


def context(report: dict[str, Any]) -> dict[str, Any]:
    return arrange(parse(report))


def arrange(report: Report) -> dict[str, Any]:
    best = report.select()
    names = {task.id: task.name for task in report.tasks}
    low = [score for score in best.values() if score.coverage < LOW_COVERAGE]
    least = min(low, key=lambda score: score.coverage, default=None)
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
    accuracies = {(s.task, s.layer, s.checkpoint): s.accuracy for s in report.scores}
    table = score_table(report, scores, columns)
    split = table.text_columns
    table.header[split:split] = earlier
    for score, row in zip(scores, table.rows, strict=True):
        row[split:split] = [number(accuracies.get((score.task, score.layer, n))) for n in earlier]
    marks = [{"layer": score.layer, "best": best[score.task] is score} for score in scores]
    return {**vars(table), "marked_rows": list(zip(marks, table.rows, strict=True))}


def _chart_data(report: Report) -> dict[str, Any]:
    best = report.select()
    tasks = [task for task in report.tasks if task.id in best]
    after = {(cell.erased, cell.task): cell.accuracy for cell in report.erasure}
    return {
        "tasks": [
            {
                **{
                    name: getattr(task, name)
                    for name in ("id", "name", "random_vectors", "spelling")
                },
                **{name: getattr(best[task.id], name) for name in ("majority", "vocabulary")},
            }
            for task in tasks
        ],
        "layers": report.layers,
        "checkpoints": [checkpoint.name for checkpoint in report.checkpoints],
        "best": {task: score.layer for task, score in best.items()},
        "scores": [
            {name: getattr(score, name) for name in ("task", "layer", "checkpoint", "accuracy")}
            for score in report.scores
        ],
        "curves": [
            {"name": task.name, "points": mdl.curve} for task in tasks if (mdl := best[task.id].mdl)
        ],
        "erasure": {
            "names": [task.name for task in tasks],
            "drops": [
                [score.accuracy - after[erased, task] for task, score in best.items()]
                for erased in best
                if after
            ],
        },
    }
