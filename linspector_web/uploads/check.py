"""Look at an upload, to refuse a wrong file before the rest is sent, and to choose its lane."""

from contextlib import ExitStack, suppress
from typing import Any

from linspector_web.jobs.job import Job
from probing.sources import check_start
from probing.sources.io.archive import Archive
from probing.sources.io.files import File
from probing.sources.sample import vectors_in
from probing_data.errors import InputError


def run(job: Job) -> dict[str, Any]:
    ((upload, announced),) = job.files.items()
    check_start(path := job.file(upload), size=announced.size)
    return {"content": _content(File(path), announced.size)}


def _content(file: File, size: int) -> str:
    """One of the values of the model `Content`."""
    if vectors_in(file):
        return "vectors"
    with file.open_stored() as stored:
        if stored.read(2) != b"PK":  # a tar has no list of files, and is too slow to read here
            return "other"
    if file.size < size:
        return "zip"
    with suppress(InputError), ExitStack() as cleanup:  # the run will name the fault
        members = Archive(file, file, cleanup).members.values()
        is_trained = any(member.base_name == "config.json" for member in members)
        if members and not is_trained and vectors_in(max(members, key=lambda each: each.size)):
            return "zipped-vectors"
    return "other"
