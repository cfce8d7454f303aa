"""Say what a study would do."""

from dataclasses import dataclass

from linspector_web.jobs.job import Job, Json
from linspector_web.runs.study import StudyRequest
from linspector_web.runs.study.check import CheckRequest
from linspector_web.runs.study.check import job as check
from probing.studies.schema import Skipped


@dataclass(frozen=True)
class Preview:
    lines: list[str]
    models: list[str]
    runs: list[Json]
    skipped: tuple[Skipped, ...]


def run(request: StudyRequest, job: Job) -> Preview:
    checked = check.run(CheckRequest(study=request), job)
    places = [*(it.place for it in checked.cells), *(it.place for it in checked.copies)]
    runs = [{"model": it.model, "language": it.language, "tasks": it.tasks} for it in places]
    models = list(dict.fromkeys(each.model for each in places))
    return Preview(checked.lines, models, runs, checked.skipped)
