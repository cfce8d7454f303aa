"""The command that repeats a run on its owner's machine, where the files have their own names."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path, PurePosixPath
from typing import Any

from linspector_web.jobs.checkpoints import saved_names, uploaded_checkpoints
from linspector_web.jobs.job import Job
from linspector_web.jobs.model import common_folder, main_part
from probing.exports.command import FileName, argument, repeat_command
from probing.report import Report
from probing.sources.io.choice import is_named
from probing.sources.io.folder import PAPERWORK
from probing.sources.io.training_run import ALL
from probing.spec import RunSpec
from probing_data.building.conllu import is_conllu
from probing_data.errors import InputError
from probing_data.example import EXAMPLE_VECTORS
from probing_data.text import read_text

BUILT_TASKS = "built-tasks"


def with_owners_names(report: Report, spec: RunSpec, job: Job) -> Report:
    given = job.parameters
    model, member = _model(job, report.model.name)
    saved = [name if name == ALL else _saved(job, name) for name in saved_names(job)]
    checkpoints = [*uploaded_checkpoints(job), *saved, *given["revisions"]]
    first_step, task_dirs = _tasks(job)
    at_home = replace(
        spec,
        model=model,
        member=member,
        checkpoints=tuple(map(FileName, checkpoints)),
        task_dirs=tuple(map(FileName, task_dirs)),
    )
    return replace(report, command=first_step + repeat_command(at_home, report))


def _model(job: Job, chosen: str) -> tuple[Any, str | None]:
    """The model and its member. `chosen` is the name under which it was opened."""
    model, member = job.parameters["model"], job.parameters["member"]
    if model["example"]:
        return EXAMPLE_VECTORS, member
    if name := model["hub"] or _container(job):
        return FileName(name), member
    if chosen == main_part(job, model["uploads"]):
        return FileName("."), member
    top = chosen.partition("/")[0]
    inside = member and not is_named(top, member)
    return FileName(top), member.removeprefix(f"{top}/") if inside else None


def _container(job: Job) -> str | None:
    """The one file or folder that holds the model. None for loose files."""
    uploads = job.parameters["model"]["uploads"]
    return job.names(uploads)[0] if len(uploads) == 1 else common_folder(job, uploads)


def _saved(job: Job, name: str) -> str:
    return str(PurePosixPath(_container(job) or "", name))


def _tasks(job: Job) -> tuple[str, list[str]]:
    """A command that must run first, if any, and the tasks' files and folders."""
    given = job.parameters
    names = _task_files(job)
    if not given["contextual"]:
        return "", given.get("task_names") or names
    folder = job.folder(given["task_uploads"])
    treebanks = [name for name in names if _has_treebank(folder / name)]
    if not treebanks:
        return "", names
    sources = " ".join(argument(FileName(name), {}) for name in treebanks)
    options = f"--contextual --seed {given['seed']} --out {BUILT_TASKS}"
    tables = [name for name in names if name not in treebanks]
    return f"linspector tasks build {sources} {options} && ", [BUILT_TASKS, *tables]


def _has_treebank(path: Path) -> bool:
    files = path.rglob("*") if path.is_dir() else [path]
    for file in files:
        with suppress(InputError):  # a workbook or a folder
            if is_conllu(read_text(file)):
                return True
    return False


def _task_files(job: Job) -> list[str]:
    """Each file, and each folder of several, that was uploaded."""
    inside: dict[str, list[str]] = {}
    for name in job.names(job.parameters["task_uploads"]):
        inside.setdefault(name.partition("/")[0], []).append(name)
    names = [files[0] if len(files) == 1 else top for top, files in inside.items()]
    # Beside tasks these are passed over, but the command would read one that it is given.
    data = [name for name in names if not (PAPERWORK.match(name) or name.endswith(".md"))]
    return data or names
