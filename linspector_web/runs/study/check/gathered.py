"""Finished runs that join a study."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from linspector_web.jobs.job import Job
from linspector_web.runs.study import StudyRequest
from linspector_web.runs.study.cells import Place
from linspector_web.runs.study.check import CheckRequest, Copy
from probing.report import Report
from probing.studies.checks.problems import Problems
from probing.studies.gather import RunResult, gather
from probing_data.errors import InputError
from probing_data.suites import SUITES


def read_runs(request: CheckRequest, job: Job, problems: Problems) -> dict[str, RunResult]:
    """By their ids."""
    found = {}
    for each in request.new.runs:
        with problems.noting():
            if not (source := job.sources.get(each.run)):
                raise InputError("One of the runs was deleted just now. Choose another.")
            if source.kind != "probe":
                raise InputError(f"{source.name} is not a probe. Leave it out.")
            report = Report.from_dict(job.report_of(each.run), source.name)
            found[str(each.run)] = RunResult.of(report, each.name or source.name)
    if found:
        with problems.noting():  # a cell that comes twice, or other test rows
            gather([*(cell.result(job) for cell in request.cells), *found.values()])
    return found


def copies_of(runs: dict[str, RunResult], numbers: Iterator[int]) -> list[Copy]:
    return [
        Copy(Place(number=next(numbers), model=it.model, language=it.language, tasks=tasks), run)
        for run, it in runs.items()
        if it.report and (tasks := tuple(task.id for task in it.report.tasks))
    ]


def like(study: StudyRequest, runs: Sequence[RunResult]) -> StudyRequest:
    """A study of gathered runs alone probes a model that is added later as they were probed."""
    reports = [each.report for each in runs if isinstance(each.report, Report)]
    tasks = (task.id for report in reports for task in report.tasks)
    first = reports[0]
    return replace(
        study,
        languages=(*study.languages, *(report.language for report in reports)),
        tasks=(*study.tasks, *tasks),
        suite=first.suite if first.suite in SUITES else study.suite,
        protocol=first.protocol,
        seed=first.seed,
    )
