"""The command that repeats a run on its owner's machine, where the files have their own names."""

from contextlib import suppress
from pathlib import Path, PurePosixPath
from typing import Any

from linspector_web.jobs.job import Job
from linspector_web.runs.model_files import common_folder, main_part, uploaded_checkpoints
from linspector_web.runs.probe import ProbeRequest
from probing.exports.command import FileName, argument, repeat_command
from probing.report import Report
from probing.sources.io.choice import is_named
from probing.sources.io.folder import PAPERWORK
from probing.sources.io.training_run import ALL
from probing_data.building.conllu import is_conllu
from probing_data.errors import InputError
from probing_data.example import EXAMPLE_VECTORS
from probing_data.text import read_text

BUILT_TASKS = "built-tasks"


def owners_command(request: ProbeRequest, job: Job, report: Report) -> str:
    model, member = _model(request, job, report.model.name)
    saved = [_saved(request, job, name) for name in request.saved_checkpoints or ()]
    checkpoints = [*uploaded_checkpoints(request, job), *saved, *request.revisions]
    first_step, task_dirs = _tasks(request, job)
    at_home = request.spec(
        model=model,
        member=member,
        checkpoints=tuple(map(FileName, checkpoints)),
        task_dirs=tuple(map(FileName, task_dirs)),
    )
    return first_step + repeat_command(at_home, report)


def _model(request: ProbeRequest, job: Job, chosen: str) -> tuple[Any, str | None]:
    """The model and its member. `chosen` is the name under which it was opened."""
    model, member = request.model, request.member
    if model.example:
        return EXAMPLE_VECTORS, member
    if name := model.hub or _container(request, job):
        return FileName(name), member
    if chosen == main_part(job, model.uploads, member):
        return FileName("."), member
    top = chosen.partition("/")[0]
    if not member or is_named(top, member):
        return FileName(top), None
    return FileName(top), member.removeprefix(f"{top}/")


def _container(request: ProbeRequest, job: Job) -> str | None:
    """The one file or folder that holds the model. None for loose files."""
    uploads = request.model.uploads
    return job.names(uploads)[0] if len(uploads) == 1 else common_folder(job, uploads)


def _saved(request: ProbeRequest, job: Job, name: str) -> str:
    return name if name == ALL else str(PurePosixPath(_container(request, job) or "", name))


def _tasks(request: ProbeRequest, job: Job) -> tuple[str, list[str]]:
    """A command that must run first, if any, and the tasks' files and folders."""
    names = _task_files(request, job)
    if not (request.contextual or request.keep_splits):
        return "", list(request.task_names or names)
    folder = job.folder(request.task_uploads)
    treebanks = [name for name in names if _has_treebank(folder / name)]
    if not treebanks:
        return "", names
    sources = " ".join(argument(FileName(name), {}) for name in treebanks)
    flags = {"--contextual": request.contextual, "--keep-splits": request.keep_splits}
    options = f"{' '.join(filter(flags.get, flags))} --seed {request.seed} --out {BUILT_TASKS}"
    tables = [name for name in names if name not in treebanks]
    return f"linspector tasks build {sources} {options} && ", [BUILT_TASKS, *tables]


def _has_treebank(path: Path) -> bool:
    files = path.rglob("*") if path.is_dir() else [path]
    for file in files:
        with suppress(InputError):  # a workbook or a folder
            if is_conllu(read_text(file)):
                return True
    return False


def _task_files(request: ProbeRequest, job: Job) -> list[str]:
    """Each file, and each folder of several, that was uploaded."""
    inside: dict[str, list[str]] = {}
    for name in job.names(request.task_uploads):
        inside.setdefault(name.partition("/")[0], []).append(name)
    names = [files[0] if len(files) == 1 else top for top, files in inside.items()]
    # Beside tasks these are passed over, but the command would read one that it is given.
    data = [name for name in names if not (PAPERWORK.match(name) or name.endswith(".md"))]
    return data or names
