"""Looking at a study's models and own tasks. Those of an earlier request are gone."""

import hashlib
from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from tempfile import mkdtemp
from uuid import UUID

from linspector_web.jobs.job import Job
from linspector_web.runs.model_files import model_of
from linspector_web.runs.probe import ProbeRequest
from linspector_web.runs.requests import Model
from linspector_web.runs.study import StudyRequest
from linspector_web.runs.study.inputs import StudyModel
from linspector_web.runs.tasks.job import own_tasks_of
from probing.studies.checks.offers import ids_without_code
from probing.studies.plan import check_model
from probing_data import load_tasks
from probing_data.errors import InputError
from probing_data.progress import silent

PIECE, PIECES = 1 << 20, 16


def are_here(uploads: Iterable[UUID], job: Job) -> bool:
    return all(upload in job.files for upload in uploads)


def own_tasks_in(study: StudyRequest, code: str, job: Job) -> dict[str, str] | None:
    """By each task's id in the study, its id in a run. None if the files are gone."""
    cell = study.cell(StudyModel(), code)
    if not cell.task_uploads:
        raise InputError("There is no file of your tasks. Add one, or leave the language out.")
    if not are_here(cell.task_uploads, job):
        return None
    alone = replace(job, scratch=Path(mkdtemp(dir=job.scratch)), progress=silent)
    own = own_tasks_of(cell, alone)
    _, tasks = load_tasks(code, task_dirs=own.paths, columns=own.columns, seed=cell.seed)
    ids = [task.id for task in tasks]
    return ids_without_code(ids, code) if study.tasks_by_language else {it: it for it in ids}


def look_at_model(cell: ProbeRequest, job: Job) -> None:
    """No weights are downloaded or loaded."""
    cell.check_model()
    with ExitStack() as cleanup:
        check_model(cell.spec(model=model_of(cell, job, cell), checkpoints=()), cleanup)


def model_mark(model: Model, member: str | None, job: Job) -> str:
    return f"{model.hub or 'example' * model.example or mark(model.uploads, job)} {member or ''}"


def mark(uploads: Sequence[UUID], job: Job) -> str:
    """Of the files' content. Of a large file it takes the size and some pieces, to be quick."""
    marks = []
    for file in (job.files[upload] for upload in uploads):
        digest = hashlib.sha256(str(file.size).encode())
        with file.path.open("rb") as content:
            for start in range(0, file.size, max(PIECE, file.size // PIECES)):
                content.seek(start)
                digest.update(content.read(PIECE))
        marks.append(digest.digest())
    return hashlib.sha256(b"".join(sorted(marks))).hexdigest()
