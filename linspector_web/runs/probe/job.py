"""Probe a model."""

import zipfile
from contextlib import ExitStack
from dataclasses import asdict, replace
from pathlib import Path

from linspector_web.jobs.job import MODELS, Job, TooSlowError
from linspector_web.runs.model_files import checkpoints_of, model_of, notices_for
from linspector_web.runs.probe import ProbeRequest
from linspector_web.runs.probe.command import owners_command
from linspector_web.runs.tasks.job import OwnTasks, own_tasks_of
from probing.pipeline.plan import Plan, plan_run
from probing.pipeline.run import PLANNING, carry_out
from probing.probes.trainer import cost
from probing.report import Report
from probing.schema import Score
from probing.spec import RunSpec
from probing_data.progress import portion
from probing_data.tables import Columns

QUICK_SECONDS = 10


def run(request: ProbeRequest, job: Job) -> Report:
    def show(score: Score) -> None:
        names = ("task", "layer", "checkpoint", "metric", "value", score.metric)
        job.partial({name: getattr(score, name) for name in names})

    own = own_tasks_of(request, job)
    spec = spec_of(request, job, own)
    with ExitStack() as cleanup:
        plan = plan_run(spec, cleanup, portion(job.progress, 0, PLANNING))
        if job.queue != MODELS and _fitting_seconds(plan) > QUICK_SECONDS:
            raise TooSlowError
        report = carry_out(plan, job.progress, show)
    job.progress("Saving the result", 1)
    if own.first_reading:
        probed = {task.id for task in report.tasks}
        lines = (line for t in own.first_reading.tasks if t.id in probed for line in t.how_read)
        report = replace(report, how_read=tuple(dict.fromkeys(lines)))
    report = replace(report, notices=notices_for(request, report.notices))
    for number, task in enumerate(report.tasks):
        if details := report.details.get(task.id):
            # Not `asdict` for the map, whose thousands of values it would copy one by one.
            content = {**asdict(replace(details, map=())), "map": details.map}
            job.detail(f"task-{number}", content, private=task.is_private)
    _save_probes(report, job.artifact)
    if request.model.uploads:
        job.rename(report.model.name)
    return replace(report, command=owners_command(request, job, report))


def spec_of(request: ProbeRequest, job: Job, own: OwnTasks) -> RunSpec:
    return request.spec(
        model=model_of(request, job, request),
        checkpoints=checkpoints_of(request, job),
        task_dirs=own.paths,
        **{each.name: getattr(own.columns, each.name) for each in Columns.options()},
    )


def _fitting_seconds(plan: Plan) -> float:
    """Roughly, on one core. It grows with rows times labels, which no request shows."""
    layers = [layer for source in plan.sources.values() for layer in source.layers]
    widths = [layer.width for layer in layers if layer.name in plan.layers]
    baselines, probes = 1.5e-6, sum(0.3e-6 + 3e-9 * width for width in widths)
    return sum(map(cost, plan.tasks)) * (baselines + probes)


def _save_probes(report: Report, path: Path) -> None:
    try:
        with zipfile.ZipFile(path, "w") as packed:
            for name, saved in report.probe_files().items():
                packed.writestr(name, saved)
    except OSError:  # a full disk must not cost the finished report
        path.unlink(missing_ok=True)
