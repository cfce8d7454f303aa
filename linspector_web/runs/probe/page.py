"""A probe's report, arranged for its page."""

from dataclasses import asdict
from typing import Any

from linspector_web.jobs.job import Json
from linspector_web.runs.page import PUBLIC_MODEL, Filter, ResultPage, public, public_notices
from linspector_web.runs.probe.tables import score_tables
from linspector_web.runs.task_cards import PUBLIC_TASK, task_cards
from probing.report import Report
from probing.results.baselines import strongest_baseline
from probing.results.verdicts import LOW_COVERAGE, is_held_down_by_coverage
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

    def details(self, result: Report) -> dict[str, Json]:
        return {
            f"task-{number}": asdict(result.details[task.id])
            for number, task in enumerate(result.tasks)
            if task.id in result.details
        }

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
        model=PUBLIC_MODEL,
        checkpoints=public(
            "name",
            "fingerprint",
            "covered",
            "covered_by_layer",
            "revision",
            "vectors_checksum",
            lookup=lookup,
        ),
        tasks=PUBLIC_TASK,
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
        **score_tables(report),
        "explains_probes": True,
        "task_cards": task_cards(report.tasks),
        "lookup": report.checkpoints[-1].lookup,
        "least_covered": least,
        "least_covered_name": least and names[least.task],
        "low_coverage_tasks": len(low),
        "held_down_tasks": len(held_down),
        "has_private_text": any(task.is_private for task in report.tasks),
        "detailed": [(place, task) for place, task in enumerate(report.tasks) if task.id in best],
        "chart_data": _chart_data(report),
    }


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
