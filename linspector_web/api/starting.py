"""Starting a run."""

import uuid

from django.db import IntegrityError, transaction
from django.db.models import QuerySet
from django.db.models.functions import Now
from ninja.errors import HttpError

from linspector_web.jobs.job import Json
from linspector_web.models import Run, Status, Upload
from linspector_web.runs.catalogue import parse_request
from linspector_web.runs.requests import RunRequest, TaskChoice
from linspector_web.security import limits
from linspector_web.uploads.receiving import GONE
from linspector_web.worker.dispatch import NewRun, queue_runs


def start(kind: str, parameters: Json, owner: str, visitor: str, key: str | None) -> Run:
    """Queue a run. Asking again with the same key, or the same uploads, gives the same run."""
    new = NewRun(kind, parameters, key=key or uuid.uuid4().hex)
    if earlier := _earlier(new, owner):
        return earlier
    request = new.request
    request.check()
    try:
        with transaction.atomic():
            _check_finished(request.run_ids())
            uploads = _complete_uploads(set(request.upload_ids()), owner)
            _check_sifted(request, uploads)
            if user := Run.objects.open().filter(lasting=True, uploads__in=uploads).first():
                if user.request == request:
                    return user
                raise HttpError(409, "Another run is using these uploads. Upload them again.")
            limits.check_new_run(visitor)
            return queue_runs([new], owner, visitor)[0]
    except IntegrityError:  # the same key, at the same moment
        if earlier := _earlier(new, owner):
            return earlier
        raise HttpError(409, "That run was started and deleted just now. Ask again.") from None


def _earlier(new: NewRun, owner: str) -> Run | None:
    run = Run.objects.defer("report").filter(owner=owner, key=new.key).first()
    if run and run.request != new.request:
        raise HttpError(
            422, "This Idempotency-Key belongs to another request. Give each run a new key."
        )
    return run


def _check_finished(ids: list[uuid.UUID]) -> None:
    """It also locks them, so that none is deleted before the new run is stored."""
    finished = Run.objects.filter(pk__in=ids, lasting=True, status=Status.DONE).order_by("pk")
    if missing := set(ids).difference(finished.select_for_update().values_list("pk", flat=True)):
        raise HttpError(404, f"The run {missing.pop()} has no result here. Check its link.")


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
