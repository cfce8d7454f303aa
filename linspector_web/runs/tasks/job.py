"""Read a user's own tasks, or build them from a lexicon or treebank, and describe them."""

from dataclasses import dataclass
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from linspector_web.jobs.job import Job
from linspector_web.runs.requests import OnOwnTasks
from linspector_web.runs.tasks import TasksRequest
from probing_data import BuiltTasks, read_own_tasks, require_tasks, summarise, write_tasks
from probing_data.errors import InputError
from probing_data.folders import task_files
from probing_data.remedies import in_page
from probing_data.summary import TaskSummary
from probing_data.tables import Columns
from probing_data.task import Preview


@dataclass(frozen=True)
class TasksPreview:
    tasks: list[TaskSummary]
    skipped: dict[str, str]
    notes: list[str]
    how_read: list[str]
    preview: Preview | None
    artifact: str = "tasks.zip"


def run(request: TasksRequest, job: Job) -> TasksPreview:
    built = _read_tasks(request, job)
    if request.use == "units":
        from probing.units.checks import check_task

        if len(built.tasks) > 1:
            raise InputError("These files hold several tasks. Give only one.")
        check_task(built.tasks[0])
    # The page waits for this, and the default level would take several times as long.
    with ZipFile(job.artifact, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        for path, content in task_files(built.tasks):
            archive.writestr(path.as_posix(), content)
    lines = dict.fromkeys(line for task in built.tasks for line in task.how_read)
    of_tables = [line for line in lines if line not in built.notes]
    summaries = list(map(summarise, built.tasks))
    notes = list(map(in_page, built.notes))
    return TasksPreview(summaries, built.skipped, notes, of_tables, built.preview)


@dataclass(frozen=True)
class OwnTasks:
    """What the engine is to read. A sieve and its probe must see the same."""

    paths: list[Path]
    columns: Columns
    first_reading: BuiltTasks | None = None  # if `paths` hold tasks that were written out


def own_tasks_of(request: OnOwnTasks, job: Job) -> OwnTasks:
    if not request.task_uploads:
        return OwnTasks([], request)
    if not (request.contextual or request.keep_splits):
        return OwnTasks(_uploaded(request, job), request)
    # The engine builds tasks in one way only, and what is written out has columns of its own.
    built = _read_tasks(request, job)
    write_tasks(built.tasks, written := job.scratch / "tasks")
    return OwnTasks([written], Columns(label_type=request.label_type), built)


def _read_tasks(request: OnOwnTasks, job: Job) -> BuiltTasks:
    job.progress("Reading your tasks", 0)
    built = read_own_tasks(
        _uploaded(request, job),
        columns=request,
        seed=request.seed,
        contextual=request.contextual,
        keep_splits=request.keep_splits,
    )
    require_tasks(built)
    return built


def _uploaded(request: OnOwnTasks, job: Job) -> list[Path]:
    """The paths that the request names, or the one that was uploaded, or a folder with all."""
    folder = job.folder(request.task_uploads, "task")
    named = [folder / name for name in request.task_names]
    files = [folder / name for name in job.names(request.task_uploads)]
    holders = [{file, *file.parents[: -len(folder.parts)]} for file in files]
    if set(named) <= set().union(*holders) and all(each.intersection(named) for each in holders):
        return named
    entries = list(folder.iterdir())
    return entries if len(entries) == 1 else [folder]
