"""Compare finished probes. The result holds no link to them, and none of their words."""

from typing import Any

from linspector_web.jobs.job import Job
from probing.comparison import compare
from probing.report import Report
from probing_data.errors import InputError


def run(job: Job) -> dict[str, Any]:
    given = job.parameters
    if not job.sources.keys() >= set(given["runs"]):
        raise InputError("One of the runs was deleted just now. Choose another.")
    sources = [job.sources[run] for run in given["runs"]]
    return compare(
        *(Report.from_dict(source["report"], source["name"]) for source in sources),
        layers=given["layers"],
        checkpoints=given["checkpoints"],
        names=[source["name"] for source in sources],
    ).to_dict()
