"""Read a user's own tasks, or build them from a lexicon or treebank, and describe them."""

import shutil
from dataclasses import asdict
from pathlib import Path
from typing import Any

from linspector_web.jobs.job import Job
from probing_data import BuiltTasks, read_own_tasks, require_tasks, summarise, write_tasks


def run(job: Job) -> dict[str, Any]:
    built, written = write_own_tasks(job)
    Path(shutil.make_archive(str(written), "zip", written)).replace(job.artifact)
    return {
        "tasks": [asdict(summarise(task)) for task in built.tasks],
        "skipped": built.skipped,
        "artifact": "tasks.zip",
    }


def write_own_tasks(job: Job) -> tuple[BuiltTasks, Path]:
    given = job.parameters
    job.progress("Reading your tasks", 0)
    uploaded, written = job.folder(given["task_uploads"], "task"), job.scratch / "tasks"
    built = read_own_tasks([uploaded], seed=given["seed"], contextual=given["contextual"])
    write_tasks(require_tasks(built), written)
    return built, written


def task_dirs_of(job: Job) -> list[Path]:
    """The job's own tasks. A sieve and its probe must see the same ones."""
    uploads = job.parameters["task_uploads"]
    if len(uploads) == 1 and not job.parameters["contextual"]:
        return [job.file(uploads[0])]  # so that the command in the report names it
    return [write_own_tasks(job)[1]] if uploads else []
