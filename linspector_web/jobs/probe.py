"""Probe a model."""

from dataclasses import asdict, replace
from typing import Any

from linspector_web.jobs.checkpoints import checkpoints_of
from linspector_web.jobs.command import with_owners_names
from linspector_web.jobs.job import Job
from linspector_web.jobs.model import model_of
from linspector_web.jobs.tasks import task_dirs_of
from probing.pipeline import probe
from probing.pipeline.checkpoints import UNUSED
from probing.report import Score
from probing.spec import Options

PASSED_ON = ("tasks", "layers", "suite", "protocol", "seed", "member", "pooling", "precision")


def run(job: Job) -> dict[str, Any]:
    given = job.parameters

    def show(score: Score) -> None:
        job.partial(
            {name: getattr(score, name) for name in ("task", "layer", "checkpoint", "accuracy")}
        )

    options = Options(pooling=given["pooling"], precision=given["precision"])
    report = probe(
        model_of(job, options),
        given["language"],
        checkpoints=checkpoints_of(job),
        task_dirs=task_dirs_of(job),
        progress=job.progress,
        on_score=show,
        analyses=given["analyses"],
        **{name: given[name] for name in PASSED_ON},
    )
    if given.get("saved_checkpoints") is not None:  # they were on offer
        report = replace(report, notices=tuple(n for n in report.notices if n.kind != UNUSED))
    for number, task in enumerate(report.tasks):
        if details := report.details.get(task.id):
            # Not `asdict` for the map, whose thousands of values it would copy one by one.
            content = {**asdict(replace(details, map=())), "map": details.map}
            job.detail(f"task-{number}", content, private=task.is_private)
    return with_owners_names(report, job).to_dict()
