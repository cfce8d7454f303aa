"""Decide from a file's start whether the client may leave out the rows that no task needs."""

from dataclasses import dataclass

from linspector_web.jobs.job import Job
from linspector_web.runs.sieve import SieveRequest
from linspector_web.runs.tasks.job import own_tasks_of
from probing.sources.io.files import HEAD_BYTES
from probing.sources.sample import can_be_sifted
from probing.sources.static.sentences import words_of
from probing.sources.static.sieve import Sieve, make_sieve
from probing_data import load_tasks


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
    words = {word for target in set().union(*columns) for word in words_of(target)}
    return SieveAnswer(make_sieve(words, HEAD_BYTES))
