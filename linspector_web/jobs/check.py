"""Look at the first bytes of an upload, to refuse a wrong file before the rest is sent."""

from typing import Any

from linspector_web.jobs.job import Job
from probing.sources import check_start
from probing.sources.files import File
from probing.sources.sample import vectors_in


def run(job: Job) -> dict[str, Any]:
    ((upload, file),) = job.files.items()
    check_start(path := job.file(upload), size=file.size)
    return {"is_vectors": vectors_in(File(path)) is not None}
