"""Intervene in a model, layer by layer."""

from dataclasses import replace

from linspector_web.jobs.job import Job, Json
from linspector_web.runs.intervene import InterveneRequest
from linspector_web.runs.model_files import model_of
from linspector_web.runs.owners_files import owners_model
from linspector_web.runs.pair_files import owners_pair_files, pair_files
from linspector_web.runs.pair_requests import MADE_UP
from probing.causal.run import repeat_command, run_intervention
from probing.causal.spec import InterventionSpec


def run(request: InterveneRequest, job: Job) -> Json:
    spec = InterventionSpec.from_options(
        request,
        model=model_of(request, job, request.model_options),
        pairs=pair_files(request, job),
    )
    report = run_intervention(spec, progress=job.progress)
    if request.model.uploads:
        job.rename(report.model.name)
    if request.example:
        report = replace(report, notices=(MADE_UP, *report.notices), command="")
    else:
        model, member = owners_model(request, job, report.model.name)
        at_home = replace(spec, model=model, member=member, pairs=owners_pair_files(request, job))
        report = replace(report, command=repeat_command(at_home))
    return report.to_dict(details=True)
