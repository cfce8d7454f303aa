"""Rank a study's models by the reports that are there."""

from dataclasses import replace

from linspector_web.jobs.job import Job
from linspector_web.runs.study.gather import GatherRequest
from probing.results.compared_runs import why_different
from probing.schema import RunRecord
from probing.studies.gather import gather
from probing.studies.result import Study
from probing.studies.run_result import RunResult, with_study_ids
from probing.studies.schema import Transfer


def run(request: GatherRequest, job: Job) -> Study:
    first: dict[tuple[str, str], RunRecord] = {}
    results = [_on_same_rows(cell.result(job), first) for cell in request.cells]
    transfer = (
        Transfer(**entry | {"interval": tuple(entry["interval"])})
        for each in request.transfers
        for entry in job.report_of(each)["entries"]
    )
    return gather(
        results, skipped=request.skipped, transfer=transfer, transfer_errors=request.transfer_errors
    )


def _on_same_rows(result: RunResult, first: dict[tuple[str, str], RunRecord]) -> RunResult:
    """A model may be added years later. If its tasks have changed, it must not break the study."""
    if not (report := with_study_ids(result).report):
        return result
    for task in report.tasks:
        theirs = first.get((report.language, task.id), report)
        if why := why_different(theirs, theirs.task(task.id), report, task):
            error = f"It was tested on other data than the earlier models: {why}."
            return replace(result, report=None, error=error)
    for task in report.tasks:
        first.setdefault((report.language, task.id), report)
    return result
