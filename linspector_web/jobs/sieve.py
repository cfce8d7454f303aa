"""Decide from a file's start whether the client may leave out the rows that no task needs."""

from dataclasses import asdict
from typing import Any

from linspector_web.jobs.job import Job
from linspector_web.jobs.tasks import task_dirs_of
from probing.sources.io.files import HEAD_BYTES
from probing.sources.sample import can_be_sifted
from probing.sources.static.sieve import make_sieve
from probing_data import load_tasks
from probing_data.task import word_of


def run(job: Job) -> dict[str, Any]:
    given = job.parameters
    if not can_be_sifted(job.file(given["sample"])):
        return {"sieve": None}
    own = task_dirs_of(job)
    _, tasks = load_tasks(
        given["language"], given["tasks"], suite=given["suite"], task_dirs=own, seed=given["seed"]
    )
    columns = (column for task in tasks for split in task.splits for column in split.columns)
    return {"sieve": asdict(make_sieve(map(word_of, set().union(*columns)), HEAD_BYTES))}
