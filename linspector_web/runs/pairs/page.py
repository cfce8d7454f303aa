"""A report on minimal pairs, arranged for its page."""

from dataclasses import asdict, replace
from typing import Any

from linspector_web.jobs.job import Json
from linspector_web.runs.page import PUBLIC_MODEL, ResultPage, public, public_notices
from linspector_web.runs.pair_requests import is_made_up
from linspector_web.runs.task_cards import PUBLIC_TASK
from probing.minimal_pairs import tables
from probing.minimal_pairs.report import PairsReport
from probing.minimal_pairs.schema import CHANCE
from probing_data.minimal_pairs.blimp import BLIMP

MOST_COLOURS = 6  # with more sets, a split has only its table

PUBLIC = public(
    *("kind", "version", "language", "language_name", "suite", "protocol", "objective"),
    *("precision", "command", "skipped", "credits"),
    model=PUBLIC_MODEL,
    checkpoints=public("name", "fingerprint", "covered", "revision"),
    tasks=PUBLIC_TASK,
    notices=public_notices(own_text=True),
    scores=public("task", "layer", "checkpoint", "metric", "outcomes"),
    averages=public("name", "checkpoint"),
    parts=public("task", "by", "label"),
)


class PairsPage(ResultPage[PairsReport]):
    template = "result/pairs.html"
    exportable = True

    def load(self, report: Json) -> PairsReport:
        return PairsReport.from_dict(report)

    def context(self, result: PairsReport) -> dict[str, Any]:
        unnamed = replace(result, name="")  # the page's heading has the name
        private = {task.id for task in result.tasks} - _public_sets(result)
        failures = (
            (task.name, tables.failures_table(result, task.id))
            for task in result.tasks
            if result.failures.get(task.id)
        )
        return {
            "report": result,
            "tables": {"sets": unnamed.table(), **tables.further_tables(unnamed)},
            "failures": list(failures),
            "hides_failures": bool(private - result.failures.keys()),
            "has_private_text": bool(private),
            "chart_data": _chart_data(result),
        }

    def for_link_holder(self, report: Json) -> Any:
        shown = _public_sets(self.load(report))
        failures = {task: each for task, each in report["failures"].items() if task in shown}
        return PUBLIC(report) | {"failures": failures}


PAGE = PairsPage()


def _public_sets(report: PairsReport) -> set[str]:
    """Those whose sentences are not from the owner's files."""
    is_example = is_made_up(report.notices)
    return {task.id for task in report.tasks if is_example or task.suite == BLIMP}


def _chart_data(report: PairsReport) -> dict[str, Any]:
    """The figures for a paper, but for the splits, which here have a colour for each set."""
    figures = tables.pairs_figures(report)
    same: dict[str, Any] = {
        name: asdict(figures[name]) for name in ("sets", "means", "checkpoints") if name in figures
    }
    splits = {by: _split(report, by) for by in tables.TITLES}
    return {**same, "splits": splits, "isFinalApart": not report.final_epoch}


def _split(report: PairsReport, by: str) -> dict[str, Any] | None:
    parts = {(p.task, p.label): p for p in (*report.parts, *report.phenomena) if p.by == by}
    tasks, labels = dict.fromkeys(task for task, _ in parts), sorted({label for _, label in parts})
    if not 0 < len(tasks) <= MOST_COLOURS:
        return None
    series = []
    for task in tasks:
        own = [parts.get((task, label)) for label in labels]
        values, intervals = [p and p.value for p in own], [p and p.interval for p in own]
        series.append({"name": report.task(task).name, "values": values, "intervals": intervals})
    return {"rows": labels, "series": series, "axis": "Accuracy", "reference": CHANCE}
