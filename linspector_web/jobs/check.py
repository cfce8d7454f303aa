"""Look at the first bytes of an upload, to refuse a wrong file before the rest is sent."""

from typing import Any

from linspector_web.jobs.job import Job
from probing.options import Options
from probing.sources import FILE_FORMATS, File, InputError, check_start, first_source, is_archive


def run(job: Job) -> dict[str, Any]:
    ((upload, file),) = job.files.items()
    check_start(path := job.file(upload), size=file.size)
    try:
        start = File(path)
        found = not is_archive(start) and first_source(FILE_FORMATS, "open_file", start, Options())
    except InputError:
        found = False
    return {"is_vectors": bool(found)}
