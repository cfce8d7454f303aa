"""Starting a run."""

import uuid

from django.db import IntegrityError, transaction
from django.db.models import QuerySet
from django.db.models.functions import Now
from ninja.errors import HttpError

from linspector_web.jobs.job import Json
from linspector_web.models import MAX_NAME, Run, Status, Upload, files_of
from linspector_web.runs.catalogue import parse_request, request_types
from linspector_web.runs.requests import RunRequest, TaskChoice
from linspector_web.security import limits
from linspector_web.uploads.receiving import GONE
from linspector_web.worker.tasks import wake


def start(kind: str, parameters: Json, owner: str, visitor: str, key: str | None) -> Run:
    """Queue a run. Asking again with the same key, or the same uploads, gives the same run."""
    earlier = Run.objects.filter(owner=owner, key=(key := key or uuid.uuid4().hex))
    if run := earlier.first():
        return run
    request = parse_request(request_types()[kind], parameters)
    request.check()
    sources = _finished_runs(request.run_ids())
    run_names = {run.id: run.name for run in sources}
    try:
        with transaction.atomic():
            uploads = _complete_uploads(set(request.upload_ids()), owner)
            _check_sifted(request, uploads)
            if user := Run.objects.filter(lasting=True, uploads__in=uploads).first():
                if user.request == request:
                    return user
                raise HttpError(409, "Another run is using these uploads. Upload them again.")
            limits.check_new_run(visitor)
            files = files_of(uploads)
            run = Run.objects.create(
                kind=kind,
                name=request.title(files, run_names)[:MAX_NAME],
                parameters=parameters,
                lasting=request.lasting,
                queue=request.queue(files),
                owner=owner,
                visitor=visitor,
                key=key,
            )
            run.uploads.set(uploads)
            run.sources.set(sources)
    except IntegrityError:  # the same request, at the same moment
        return earlier.get()
    wake(run.queue)
    return run


def _finished_runs(ids: list[uuid.UUID]) -> list[Run]:
    finished = list(Run.objects.filter(pk__in=ids, lasting=True, status=Status.DONE).only("name"))
    if missing := set(ids).difference(run.id for run in finished):
        raise HttpError(404, f"The run {missing.pop()} has no result here. Check its link.")
    return finished


def _complete_uploads(ids: set[uuid.UUID], owner: str) -> list[Upload]:
    rows: QuerySet[Upload] = Upload.objects.filter(owner=owner, pk__in=ids)
    rows.update(touched=Now())  # which also locks them
    if len(uploads := list(rows)) < len(ids):
        raise HttpError(404, GONE)
    for upload in uploads:
        if upload.received < upload.size:
            sent = f"{upload.received:,} of {upload.size:,} bytes"
            raise HttpError(409, f"Only {sent} of {upload.name} have arrived. Finish the upload.")
    return uploads


def _check_sifted(request: RunRequest, uploads: list[Upload]) -> None:
    for upload in uploads:
        choice = upload.sifted_for and parse_request(TaskChoice, upload.sifted_for)
        if choice and not request.can_use_sifted(choice):
            raise HttpError(
                409, f"{upload.name} holds only the rows of other tasks. Send it again."
            )
