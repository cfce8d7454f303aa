"""Probe a model."""

import zipfile
from dataclasses import asdict, replace
from pathlib import Path

import probing
from linspector_web.jobs.job import Job
from linspector_web.runs.model_files import checkpoints_of, model_of
from linspector_web.runs.probe import ProbeRequest
from linspector_web.runs.probe.command import owners_command
from linspector_web.runs.tasks.job import own_tasks_of
from probing.pipeline.checkpoints import UNUSED
from probing.report import Report
from probing.schema import Score
from probing_data.tables import Columns


def run(request: ProbeRequest, job: Job) -> Report:
    def show(score: Score) -> None:
        names = ("task", "layer", "checkpoint", "metric", "value", score.metric)
        job.partial({name: getattr(score, name) for name in names})

    own = own_tasks_of(request, job)
    spec = request.spec(
        model=model_of(request, job, request),
        checkpoints=checkpoints_of(request, job),
        task_dirs=own.paths,
        **{each.name: getattr(own.columns, each.name) for each in Columns.options()},
    )
    report = probing.run(spec, progress=job.progress, on_score=show)
    if own.first_reading:
        probed = {task.id for task in report.tasks}
        lines = (line for t in own.first_reading.tasks if t.id in probed for line in t.how_read)
        report = replace(report, how_read=tuple(dict.fromkeys(lines)))
    if request.saved_checkpoints is not None:  # they were on offer
        report = replace(report, notices=tuple(n for n in report.notices if n.kind != UNUSED))
    for number, task in enumerate(report.tasks):
        if details := report.details.get(task.id):
            # Not `asdict` for the map, whose thousands of values it would copy one by one.
            content = {**asdict(replace(details, map=())), "map": details.map}
            job.detail(f"task-{number}", content, private=task.is_private)
    _save_probes(report, job.artifact)
    if request.model.uploads:
        job.rename(report.model.name)
    return replace(report, command=owners_command(request, job, report))


def _save_probes(report: Report, path: Path) -> None:
    try:
        with zipfile.ZipFile(path, "w") as packed:
            for name, saved in report.probe_files().items():
                packed.writestr(name, saved)
    except OSError:  # a full disk must not cost the finished report
        path.unlink(missing_ok=True)
