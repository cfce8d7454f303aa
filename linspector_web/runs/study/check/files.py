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
from linspector_web.runs.pair_files import pair_files
from linspector_web.runs.pairs import PairsRequest
from linspector_web.runs.study import CellRequest, StudyRequest
from linspector_web.runs.study.inputs import StudyModel
from linspector_web.runs.tasks.job import own_tasks_of
from probing.minimal_pairs.spec import PairsSpec
from probing.spec import RunSpec
from probing.studies.checks.offers import ids_without_code
from probing.studies.plan import check_model
from probing_data import load_tasks
from probing_data.errors import InputError
from probing_data.minimal_pairs.choice import PairChoice
from probing_data.minimal_pairs.loading import load_pairs
from probing_data.progress import silent

PIECE, PIECES = 1 << 20, 16


def are_here(uploads: Iterable[UUID], job: Job) -> bool:
    return all(upload in job.files for upload in uploads)


def own_tasks_in(study: StudyRequest, code: str, job: Job) -> dict[str, str] | None:
    """By each task's id in the study, its id in a run. None if the files are gone."""
    if not (uploads := study.own_files(code)[0]):
        raise InputError("There is no file of your tasks. Add one, or leave the language out.")
    if not are_here(uploads, job):
        return None
    alone = replace(job, scratch=Path(mkdtemp(dir=job.scratch)), progress=silent)
    ids = _task_ids(study.cell(StudyModel(), code), alone)
    return ids_without_code(ids, code) if study.tasks_by_language else {it: it for it in ids}


def _task_ids(cell: CellRequest, job: Job) -> list[str]:
    if isinstance(cell, PairsRequest):
        choice = PairChoice.from_options(cell, pairs=pair_files(cell, job))
        return [each.id for each in load_pairs(choice)]
    own = own_tasks_of(cell, job)
    _, tasks = load_tasks(cell.language, task_dirs=own.paths, columns=own.columns, seed=cell.seed)
    return [task.id for task in tasks]


def look_at_model(cell: CellRequest, job: Job) -> None:
    """No weights are downloaded or loaded."""
    cell.check_model()
    spec: RunSpec | PairsSpec
    if isinstance(cell, PairsRequest):
        model = model_of(cell, job, cell.for_opening(cell.language))
        spec = PairsSpec.from_options(cell, model=model, checkpoints=())
    else:
        spec = cell.spec(model=model_of(cell, job, cell), checkpoints=())
    with ExitStack() as cleanup:
        check_model(spec, cleanup)


def mark(uploads: Sequence[UUID], job: Job) -> str:
    """Of the files' content; of a large one's size and some pieces, to be quick.

    It is empty if they are gone.
    """
    if not are_here(uploads, job):
        return ""
    marks = []
    for file in (job.files[upload] for upload in uploads):
        digest = hashlib.sha256(str(file.size).encode())
        with file.path.open("rb") as content:
            for start in range(0, file.size, max(PIECE, file.size // PIECES)):
                content.seek(start)
                digest.update(content.read(PIECE))
        marks.append(digest.digest())
    return hashlib.sha256(b"".join(sorted(marks))).hexdigest()
