"""A probe's report, arranged for its page."""

from collections.abc import Sequence
from typing import Any

from linspector_web.jobs.job import Json
from linspector_web.runs.page import Filter, ResultPage, public, public_notices
from probing.exports.scores import ANALYSES, BASELINES, MORE, SCORES, Column, score_table
from probing.exports.table import number
from probing.report import Report
from probing.results.verdicts import LOW_COVERAGE, is_held_down_by_coverage, strongest_baseline
from probing.schema import BASELINE_NAMES, FINAL, FORMAT, Score
from probing_data.suites import SUITES

DRAWN = ("task", "layer", "checkpoint", "value", "interval")

PUBLIC_SCORE = public("task", "layer", "checkpoint", "metric", "outcomes", mdl=public())


class ProbePage(ResultPage[Report]):
    template = "result/probe.html"
    exportable = True

    def load(self, report: Json) -> Report:
        return Report.from_dict(report)

    def context(self, result: Report) -> dict[str, Any]:
        return _arrange(result)

    def migrate(self, report: Json) -> Json:
        return report if report["format"] == FORMAT else self.load(report).to_dict()

    def for_link_holder(self, report: Json) -> Any:
        own_text = any(task["suite"] not in SUITES for task in report["tasks"])
        return _public_report(own_text=own_text)(report)

    def partial_for_link_holder(self, pieces: list[Json]) -> Any:
        return PUBLIC_SCORE(pieces)


PAGE = ProbePage()


def _public_report(*, own_text: bool) -> Filter:
    lookup = public("matched") if own_text else public("matched", "unknown_examples")
    return public(
        *("version", "language", "language_name", "suite", "protocol", "precision"),
        *("command", "analyses", "best_layers"),
        model=public(
            "name",
            "format",
            "fingerprint",
            "layers",
            "pooling",
            "sees_spelling",
            "fingerprint_of",
            "revision",
        ),
        checkpoints=public(
            "name",
            "fingerprint",
            "covered",
            "covered_by_layer",
            "revision",
            "vectors_checksum",
            lookup=lookup,
        ),
        tasks=public("id", "name", "suite", "checksum", "input_type", "label_type", "rows"),
        notices=public_notices(own_text=own_text),
        scores=PUBLIC_SCORE,
        erasure=public("erased", "task"),
    )


def _arrange(report: Report) -> dict[str, Any]:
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
