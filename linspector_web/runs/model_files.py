"""From the model and checkpoints that a request names to what the engine opens."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path, PurePosixPath
from typing import Any
from uuid import UUID

from linspector_web.jobs.job import Job
from linspector_web.runs.requests import OnModel
from probing.pipeline.checkpoints import UNUSED
from probing.schema import Notice
from probing.sources import LooseFiles
from probing.sources.io.training_run import SavedCheckpoint, is_training_state, names_a_step
from probing.sources.transformer.layout import WEIGHTS
from probing.spec import Options
from probing_data.catalogue import any_language

OF_A_SAVED_MODEL = ("config.json", ".index.json", "trainer_state.json")


def model_of(request: OnModel, job: Job, options: Options) -> Any:
    model = request.model
    if model.example:
        from probing_data.example import EXAMPLE_VECTORS

        return EXAMPLE_VECTORS
    if model.hub:
        from probing.sources.hub import open_hub

        # It is opened here, and never as a path on this server, so it needs all its options now.
        code = any_language(options.language).code if options.language else None
        return open_hub(model.hub, replace(options, language=code, member=request.member))
    return uploaded_model(job, model.uploads, request.member)


def uploaded_model(job: Job, uploads: Sequence[UUID], member: str | None) -> Path | LooseFiles:
    """One file, the one folder that has them all, or loose files."""
    if len(uploads) == 1:
        return job.file(uploads[0])
    if top := common_folder(job, uploads):
        return job.folder(uploads) / top
    return LooseFiles(job.folder(uploads, main_part(job, uploads, member) or "upload"))


def common_folder(job: Job, uploads: Sequence[UUID]) -> str | None:
    tops = {name.partition("/")[0] for name in job.names(uploads)}
    return tops.pop() if len(tops) == 1 else None


def main_part(job: Job, uploads: Sequence[UUID], member: str | None) -> str | None:
    """The file that names a model whose parts were sent without their folder: its weights."""
    sizes = {file.name: file.size for file in (job.files[upload] for upload in uploads)}
    if not sizes.keys() & {"config.json", "tokenizer.json"}:
        return None
    parts = [name for name in sizes if "/" not in name]
    weights = [
        name
        for name in parts
        if name.endswith((".safetensors", ".bin", ".th", ".onnx"))
        and not (names_a_step(name) or is_training_state(name))
    ]
    usual = [name for name in (member, *WEIGHTS, "best.th") if name in parts]
    return usual[0] if usual else max(weights, key=sizes.__getitem__, default=None)


def checkpoints_of(request: OnModel, job: Job) -> list[Any]:
    folder = job.folder(request.checkpoints, taken=job.names(request.model.uploads))
    checkpoints: list[Any] = [folder / name for name in uploaded_checkpoints(request, job)]
    checkpoints += map(SavedCheckpoint, request.saved_checkpoints or ())
    if request.revisions:
        from probing.sources.hub import Revision

        checkpoints += [Revision(name) for name in request.revisions]
    return checkpoints


def notices_for(request: OnModel, notices: Iterable[Notice]) -> tuple[Notice, ...]:
    """Whoever was offered a model's saved checkpoints need not be told of those left out."""
    was_offered = request.saved_checkpoints is not None
    return tuple(each for each in notices if not (was_offered and each.kind == UNUSED))


def uploaded_checkpoints(request: OnModel, job: Job) -> list[str]:
    """Each upload is a checkpoint, but the files of a saved model's folder are one together."""
    names = job.names(request.checkpoints, taken=job.names(request.model.uploads))
    paths = [PurePosixPath(name) for name in names]
    models = {path.parent for path in paths if path.name.endswith(OF_A_SAVED_MODEL)}

    def checkpoint(path: PurePosixPath) -> PurePosixPath:
        around = [folder for folder in path.parents if folder in models]
        steps = [folder for folder in around if names_a_step(folder.name)]
        return steps[0] if steps else around[-1] if around else path

    return list(dict.fromkeys(str(checkpoint(path)) for path in paths))
