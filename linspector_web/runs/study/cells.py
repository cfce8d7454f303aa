"""The cells of a study, as its jobs are told of them."""

from dataclasses import dataclass, field
from uuid import UUID

from linspector_web.jobs.job import Job
from probing.comparison import comparable_report
from probing.studies.run_result import RunResult


@dataclass(frozen=True, kw_only=True)
class Place:
    """Where a run stands in its study. It is stored with the run."""

    number: int  # in `Study.runs`
    model: str
    language: str
    tasks: tuple[str, ...]
    renamed: dict[str, str] = field(default_factory=dict)  # as in `PlannedRun`
    # Marks of the files, by which those that are sent again are known. A gathered run has none.
    model_mark: str = ""
    tasks_mark: str = ""


@dataclass(frozen=True, kw_only=True)
class Cell(Place):
    run: UUID
    is_done: bool = False
    error: str | None = None

    def result(self, job: Job) -> RunResult:
        report = comparable_report(job.report_of(self.run), self.model) if self.is_done else None
        return RunResult(self.model, self.language, self.tasks, report, self.error, self.renamed)
