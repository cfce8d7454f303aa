"""Finished runs that join a study."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from linspector_web.jobs.job import Job
from linspector_web.runs.study import StudyRequest
from linspector_web.runs.study.cells import Place
from linspector_web.runs.study.check import CheckRequest, Copy
from probing.comparison import comparable_report
from probing.report import Report
from probing.studies.checks.problems import Problems
from probing.studies.gather import RunResult, gather
from probing_data.errors import InputError
from probing_data.minimal_pairs.blimp import BLIMP
from probing_data.suites import SUITES


def read_runs(request: CheckRequest, job: Job, problems: Problems) -> dict[str, RunResult]:
    """By their ids."""
    found = {}
    for each in request.new.runs:
        with problems.noting():
            if not (source := job.sources.get(each.run)):
                raise InputError("One of the runs was deleted just now. Choose another.")
            if source.kind not in ("probe", "pairs"):
                raise InputError(f"{source.name} has no scores to rank. Leave it out.")
            report = comparable_report(job.report_of(each.run), source.name)
            found[str(each.run)] = RunResult.of(report, each.name or source.name)
    if found:
        _check_kind(request, found.values(), problems)
        with problems.noting():  # a cell that comes twice, or other test rows
            gather([*(cell.result(job) for cell in request.cells), *found.values()])
    return found


def _check_kind(request: CheckRequest, runs: Iterable[RunResult], problems: Problems) -> None:
    kinds = {not isinstance(each.report, Report) for each in runs}
    if request.study.models and kinds != {request.study.is_of_pairs}:
        problems.append("Probes and minimal pairs have no common mean. Make a study of each.")


def copies_of(runs: dict[str, RunResult], numbers: Iterator[int]) -> list[Copy]:
    return [
        Copy(Place(number=next(numbers), model=it.model, language=it.language, tasks=tasks), run)
        for run, it in runs.items()
        if it.report and (tasks := tuple(task.id for task in it.report.tasks))
    ]


def like(study: StudyRequest, runs: Sequence[RunResult]) -> StudyRequest:
    """A study of gathered runs alone probes a model that is added later as they were probed."""
    reports = [each.report for each in runs if each.report]
    tasks, first = [task for report in reports for task in report.tasks], reports[0]
    suites = [task.suite for task in tasks if task.suite in (*SUITES, BLIMP)]
    study = replace(
        study,
        languages=(*study.languages, *(report.language for report in reports)),
        tasks=(*study.tasks, *(task.id for task in tasks)),
        suite=suites[0] if suites else study.suite,
        seed=first.seed,
    )
    if not isinstance(first, Report):
        return replace(study, pairs=len(suites) < len(tasks))
    method: dict[str, Any] = {"protocol": first.protocol, "pooling": first.model.pooling or "mean"}
    return replace(study, **method)
