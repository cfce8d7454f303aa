"""A job that looks at an upload, to refuse a wrong file early, and to choose its queue."""

from contextlib import ExitStack, suppress
from dataclasses import dataclass
from uuid import UUID

from linspector_web.jobs.job import Content, Job
from probing.sources import check_start
from probing.sources.io.archive import Archive, is_stored_zip
from probing.sources.io.files import File
from probing.sources.sample import vectors_in
from probing_data.errors import InputError


@dataclass(frozen=True)
class Seen:
    content: Content


def run(upload: UUID, job: Job) -> Seen:
    announced = job.files[upload].size
    check_start(path := job.file(upload), size=announced)
    return Seen(_content(File(path), announced))


def _content(file: File, size: int) -> Content:
    if vectors_in(file):
        return Content.VECTORS
    if not is_stored_zip(file):  # a tar has no list of files, and is too slow to read here
        return Content.OTHER
    if file.size < size:
        return Content.ZIP
    with suppress(InputError), ExitStack() as cleanup:  # the run will name the fault
        members = Archive(file, file, cleanup).members.values()
        is_trained = any(member.base_name == "config.json" for member in members)
        if members and not is_trained and vectors_in(max(members, key=lambda each: each.size)):
            return Content.ZIPPED_VECTORS
    return Content.OTHER
