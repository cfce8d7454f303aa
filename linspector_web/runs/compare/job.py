"""Compare finished runs. The result holds no link to them, and none of their words."""

from linspector_web.jobs.job import Job
from linspector_web.runs.compare import CompareRequest
from probing.comparison import Comparison, comparable_report, compare
from probing_data.errors import InputError


def run(request: CompareRequest, job: Job) -> Comparison:
    if not job.sources.keys() >= set(request.runs):
        raise InputError("One of the runs was deleted just now. Choose another.")
    sources = [job.sources[run] for run in request.runs]
    return compare(
        *(comparable_report(source.report, source.name) for source in sources),
        layers=request.layers,
        checkpoints=request.checkpoints,
        names=[source.name for source in sources],
    )
