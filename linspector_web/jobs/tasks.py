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
        "notes": built.notes,
        "artifact": "tasks.zip",
    }


def write_own_tasks(job: Job) -> tuple[BuiltTasks, Path]:
    given = job.parameters
    job.progress("Reading your tasks", 0)
    uploaded, written = _uploaded(job), job.scratch / "tasks"
    built = read_own_tasks([uploaded], seed=given["seed"], contextual=given["contextual"])
    write_tasks(require_tasks(built), written)
    return built, written


def task_dirs_of(job: Job) -> list[Path]:
    """The job's own tasks. A sieve and its probe must see the same ones."""
    if not job.parameters["task_uploads"]:
        return []
    return [write_own_tasks(job)[1] if job.parameters["contextual"] else _uploaded(job)]


def _uploaded(job: Job) -> Path:
    """The one file or folder that was uploaded, or else a folder with all of them."""
    folder = job.folder(job.parameters["task_uploads"], "task")
    entries = list(folder.iterdir())
    return entries[0] if len(entries) == 1 else folder
