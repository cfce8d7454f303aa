"""Decide from a file's start whether the client may leave out the rows that no task needs."""

from dataclasses import dataclass

from linspector_web.jobs.job import Job
from linspector_web.runs.sieve import SieveRequest
from linspector_web.runs.tasks.job import own_tasks_of
from probing.sources.io.files import HEAD_BYTES
from probing.sources.sample import can_be_sifted
from probing.sources.static.sieve import Sieve, make_sieve
from probing_data import load_tasks
from probing_data.task import word_of


@dataclass(frozen=True)
class SieveAnswer:
    sieve: Sieve | None


def run(request: SieveRequest, job: Job) -> SieveAnswer:
    if not can_be_sifted(job.file(request.sample)):
        return SieveAnswer(None)
    own = own_tasks_of(request, job)
    _, tasks = load_tasks(
        request.language,
        request.tasks,
        suite=request.suite,
        task_dirs=own.paths,
        columns=own.columns,
        seed=request.seed,
    )
    columns = (column for task in tasks for split in task.splits for column in split.columns)
    return SieveAnswer(make_sieve(map(word_of, set().union(*columns)), HEAD_BYTES))
