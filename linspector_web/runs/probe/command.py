"""The command that repeats a run on its owner's machine, where the files have their own names."""

from contextlib import suppress
from pathlib import Path

from linspector_web.jobs.job import Job
from linspector_web.runs.owners_files import owners_checkpoints, owners_model, uploaded_data
from linspector_web.runs.probe import ProbeRequest
from probing.exports.command import FileName, argument, repeat_command
from probing.report import Report
from probing_data.building.conllu import is_conllu
from probing_data.errors import InputError
from probing_data.text import read_text

BUILT_TASKS = "built-tasks"


def owners_command(request: ProbeRequest, job: Job, report: Report) -> str:
    model, member = owners_model(request, job, report.model.name)
    first_step, task_dirs = _tasks(request, job)
    at_home = request.spec(
        model=model,
        member=member,
        checkpoints=owners_checkpoints(request, job),
        task_dirs=tuple(map(FileName, task_dirs)),
    )
    return first_step + repeat_command(at_home, report)


def _tasks(request: ProbeRequest, job: Job) -> tuple[str, list[str]]:
    """A command that must run first, if any, and the tasks' files and folders."""
    names = uploaded_data(job, request.task_uploads)
    if not (request.contextual or request.keep_splits):
        return "", list(request.task_names or names)
    folder = job.folder(request.task_uploads)
    treebanks = [name for name in names if _has_treebank(folder / name)]
    if not treebanks:
        return "", names
    sources = " ".join(argument(FileName(name), {}) for name in treebanks)
    flags = {
        "--contextual": request.contextual,
        "--keep-splits": request.keep_splits,
        "--pool-splits": request.keep_splits is False,
    }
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
