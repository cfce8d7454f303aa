"""What a run's files are called on its owner's machine, for the command that repeats it there."""

from collections.abc import Sequence
from pathlib import PurePosixPath
from typing import Any
from uuid import UUID

from linspector_web.jobs.job import Job
from linspector_web.runs.model_files import common_folder, main_part, uploaded_checkpoints
from linspector_web.runs.requests import OnModel
from probing.exports.command import FileName
from probing.sources.io.choice import is_named
from probing.sources.io.folder import PAPERWORK
from probing.sources.io.training_run import ALL
from probing_data.example import EXAMPLE_VECTORS


def owners_model(request: OnModel, job: Job, chosen: str) -> tuple[Any, str | None]:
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


def owners_checkpoints(request: OnModel, job: Job) -> tuple[FileName, ...]:
    saved = [_saved(request, job, name) for name in request.saved_checkpoints or ()]
    return tuple(map(FileName, [*uploaded_checkpoints(request, job), *saved, *request.revisions]))


def _container(request: OnModel, job: Job) -> str | None:
    """The one file or folder that holds the model. None for loose files."""
    uploads = request.model.uploads
    return job.names(uploads)[0] if len(uploads) == 1 else common_folder(job, uploads)


def _saved(request: OnModel, job: Job, name: str) -> str:
    return name if name == ALL else str(PurePosixPath(_container(request, job) or "", name))


def uploaded_data(job: Job, uploads: Sequence[UUID]) -> list[str]:
    """Each file, and each folder of several, that was uploaded."""
    inside: dict[str, list[str]] = {}
    for name in job.names(uploads):
        inside.setdefault(name.partition("/")[0], []).append(name)
    names = [files[0] if len(files) == 1 else top for top, files in inside.items()]
    # Beside data these are passed over, but the command would read one that it is given.
    data = [name for name in names if not (PAPERWORK.match(name) or name.endswith(".md"))]
    return data or names
