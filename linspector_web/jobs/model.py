"""From the model that a request names to what the engine opens."""

from pathlib import Path
from typing import Any

from linspector_web.jobs.job import Job
from probing.options import Options


def model_of(job: Job, options: Options) -> Any:
    model = job.parameters["model"]
    if model["example"]:
        from probing_data.example import EXAMPLE_VECTORS

        return EXAMPLE_VECTORS
    if model["hub"]:
        from probing.sources.hub import open_hub

        return open_hub(model["hub"], options)  # and never as a path on this server
    return uploaded_model(job, model["uploads"])


def uploaded_model(job: Job, uploads: list[str]) -> Path:
    """One file, or a folder of several that is named after the largest."""
    if len(uploads) == 1:
        return job.file(uploads[0])
    largest = max((job.files[upload] for upload in uploads), key=lambda file: file.size)
    return job.folder(uploads, Path(largest.name).name)


def checkpoints_of(job: Job) -> list[Any]:
    checkpoints: list[Any] = [job.file(upload) for upload in job.parameters["checkpoints"]]
    if job.parameters["revisions"]:
        from probing.sources.hub import Revision

        checkpoints += [Revision(name) for name in job.parameters["revisions"]]
    return checkpoints
