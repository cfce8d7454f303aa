"""How one run of a study stands."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Self

from probing.schema import RunRecord
from probing.studies.schema import (
    Status,
    StudyRun,
)
from probing_data.catalogue import task_kind


@dataclass(frozen=True)
class RunResult:
    """One model in one language: its report, or its error, or neither if it is still to run."""

    model: str  # as the study calls it
    language: str  # the code
    tasks: tuple[str, ...] = ()  # those that were planned; a report says its own
    report: RunRecord | None = None
    error: str | None = None
    renamed: Mapping[str, str] = field(default_factory=dict)  # as in `PlannedRun`

    @classmethod
    def of(cls, report: RunRecord, model: str = "") -> Self:
        return cls(model or report.title, report.language, report=report)


def with_study_ids(result: RunResult) -> RunResult:
    if not (result.renamed and (report := result.report)):
        return result
    ids = {task.id: task.id for task in report.tasks} | dict(result.renamed)
    final = report.checkpoints[-1]
    report = replace(
        report,
        tasks=tuple(
            replace(task, id=ids[task.id], name=task_kind(ids[task.id]).name)
            if task.id in result.renamed
            else task
            for task in report.tasks
        ),
        scores=tuple(replace(score, task=ids[score.task]) for score in report.scores),
        checkpoints=(replace(final, covered={ids[it]: final.covered[it] for it in final.covered}),),
    )
    return replace(result, report=report)


def describe_run(result: RunResult) -> StudyRun:
    if not (report := result.report):
        status: Status = "pending" if result.error is None else "failed"
        return StudyRun(result.model, result.language, tuple(result.tasks), status, result.error)
    return StudyRun(
        result.model,
        report.language,
        tuple(task.id for task in report.tasks),
        "done",
        source=report.model.name,
        fingerprint=""
        if report.model.fingerprint_of == "used-vectors"
        else report.model.fingerprint,
        revision=report.model.revision,
        precision=report.precision,
        layers=tuple(report.layers),
    )
