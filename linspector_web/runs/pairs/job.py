"""Score minimal pairs."""

from contextlib import suppress
from dataclasses import replace

from linspector_web.jobs.job import Job, Json
from linspector_web.runs.model_files import checkpoints_of, model_of, notices_for
from linspector_web.runs.owners_files import owners_checkpoints, owners_model
from linspector_web.runs.pair_files import owners_pair_files, pair_files
from linspector_web.runs.pair_requests import MADE_UP
from linspector_web.runs.pairs import PairsRequest
from probing.minimal_pairs.run import repeat_command, run_pairs
from probing.minimal_pairs.spec import PairsSpec
from probing_data.files import write_file


def run(request: PairsRequest, job: Job) -> Json:
    language = request.language or (None if request.pairs else "en")
    spec = PairsSpec.from_options(
        request,
        model=model_of(request, job, request.for_opening(language)),
        checkpoints=checkpoints_of(request, job),
        pairs=pair_files(request, job),
    )
    report = run_pairs(spec, progress=job.progress)
    job.progress("Saving the result", 1)
    with suppress(OSError):  # a full disk must not cost the finished report
        write_file(job.artifact, report.pairs_text())
    if request.model.uploads:
        job.rename(report.model.name)
    report = replace(report, notices=notices_for(request, report.notices))
    if request.example:
        report = replace(report, notices=(MADE_UP, *report.notices), command="")
    else:
        model, member = owners_model(request, job, report.model.name)
        at_home = replace(
            spec, model=model, member=member, checkpoints=owners_checkpoints(request, job)
        )
        report = replace(report, command=repeat_command(at_home, owners_pair_files(request, job)))
    return report.to_dict(details=True)
