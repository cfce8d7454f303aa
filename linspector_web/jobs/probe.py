"""Probe a model."""

from dataclasses import asdict, replace
from typing import Any

import probing
from linspector_web.jobs.checkpoints import checkpoints_of
from linspector_web.jobs.command import with_owners_names
from linspector_web.jobs.job import Job
from linspector_web.jobs.model import model_of
from linspector_web.jobs.tasks import task_dirs_of
from probing.pipeline.checkpoints import UNUSED
from probing.schema import Score
from probing.spec import RunSpec


def run(job: Job) -> dict[str, Any]:
    given = job.parameters

    def show(score: Score) -> None:
        job.partial(
            {name: getattr(score, name) for name in ("task", "layer", "checkpoint", "accuracy")}
        )

    # A run that an earlier version queued lacks the options that came later.
    chosen = [each.name for each in RunSpec.options() if not each.declared.local]
    spec = RunSpec(model=None, **{name: given[name] for name in chosen if name in given})
    spec = replace(
        spec,
        model=model_of(job, spec),
        checkpoints=tuple(checkpoints_of(job)),
        task_dirs=tuple(task_dirs_of(job)),
    )
    report = probing.run(spec, progress=job.progress, on_score=show)
    if given.get("saved_checkpoints") is not None:  # they were on offer
        report = replace(report, notices=tuple(n for n in report.notices if n.kind != UNUSED))
    for number, task in enumerate(report.tasks):
        if details := report.details.get(task.id):
            # Not `asdict` for the map, whose thousands of values it would copy one by one.
            content = {**asdict(replace(details, map=())), "map": details.map}
            job.detail(f"task-{number}", content, private=task.is_private)
    return with_owners_names(report, spec, job).to_dict()
