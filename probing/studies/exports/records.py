"""A study as one tidy table."""

from typing import Any

from probing.exports.table import flatten
from probing.studies.schema import StudyRecord


def records_of(study: StudyRecord) -> list[dict[str, Any]]:
    """A row for each cell, failed ones too, and for each transfer to another language."""
    benchmarks = {(each.language, each.task): each for each in study.benchmarks}
    rows: list[dict[str, Any]] = []
    for run in study.runs:
        for task in run.tasks:
            row = {"model": run.model, "language": run.language, "task": task}
            row |= {"train_language": run.language, "status": run.status}
            if run.status == "done" and (cell := study.cell(run.model, run.language, task)):
                row |= vars(benchmarks[run.language, task]) | flatten(vars(cell))
            rows.append(row | {"error": run.error})
    for each in study.transfer:
        if each.train_language != each.test_language:
            baseline = {"baseline": "majority", "baseline_value": each.majority}
            rows.append(flatten(vars(each)) | baseline | {"language": each.test_language})
    columns = (
        *("model", "language", "task", "train_language", "layer", "metric", "value"),
        *("interval_low", "interval_high", "rows", "coverage", "baseline", "baseline_value"),
        *("share", "shared", "best", "tied", "same_model", "status", "error"),
    )
    return [{name: ({"status": "done"} | row).get(name) for name in columns} for row in rows]
