"""From the pairs that a request names to what the engine reads."""

from pathlib import Path

from linspector_web.jobs.job import Job
from linspector_web.runs.owners_files import uploaded_data
from linspector_web.runs.pair_requests import OnPairs
from probing.exports.command import FileName
from probing_data.minimal_pairs import example


def pair_files(request: OnPairs, job: Job) -> list[Path]:
    if request.example:
        (path := job.scratch / example.NAME).write_text(example.example_treebank(), "utf-8")
        return [path]
    folder = job.folder(request.pairs)
    return [folder / name for name in uploaded_data(job, request.pairs)]


def owners_pair_files(request: OnPairs, job: Job) -> list[FileName]:
    return list(map(FileName, uploaded_data(job, request.pairs)))
