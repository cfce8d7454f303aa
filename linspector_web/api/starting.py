"""Starting a run."""

import uuid
from dataclasses import replace

from django.db import IntegrityError, transaction
from django.db.models import QuerySet
from django.db.models.functions import Now
from django.http import Http404
from ninja.errors import HttpError

from linspector_web.jobs.job import Json
from linspector_web.models import Run, Status, Upload
from linspector_web.runs.requests import RunRequest
from linspector_web.security import limits
from linspector_web.uploads.receiving import GONE
from linspector_web.worker.dispatch import NewRun, queue_runs
from linspector_web.worker.studies.extending import check_of
from linspector_web.worker.studies.parts import CHECK, locked

IN_USE = "Another run is using these uploads. Upload them again."
KEY_IN_USE = "This Idempotency-Key belongs to another request. Give each run a new key."


def start(kind: str, parameters: Json, owner: str, visitor: str, key: str | None) -> Run:
    """Queue a run. Asking again with the same key, or the same uploads, gives the same run."""
    new = NewRun(kind, parameters, key=key or uuid.uuid4().hex)
    if earlier := _earlier(new, owner):
        return earlier
    request = new.request
    request.check()
    try:
        with transaction.atomic():
            if user := _user_of_inputs(request, owner):
                if user.request == request:
                    return user
                raise HttpError(409, IN_USE)
            limits.check_new_run(visitor)
            (run,) = queue_runs([new], owner, visitor)
            if run.is_study:
                queue_runs([check_of(run)], owner, visitor, run)
            return run
    except IntegrityError:  # the same key, at the same moment
        if earlier := _earlier(new, owner):
            return earlier
        raise HttpError(409, "That run was started and deleted just now. Ask again.") from None


@transaction.atomic
def add(study_id: uuid.UUID, addition: Json, visitor: str, key: str | None) -> Run:
    """Queue the check of an addition to a study. The same key gives the same check."""
    if not (study := locked(study_id)):
        raise Http404
    if earlier := Run.objects.filter(owner=study.owner, key=key).first():
        if earlier.study_id != study.id or earlier.parameters.get("addition") != addition:
            raise HttpError(422, KEY_IN_USE)
        return earlier
    if not study.plan:
        raise HttpError(409, "This study has not started, so there is nothing to add to.")
    if study.parts.filter(kind=CHECK, ended=None).exists():
        raise HttpError(409, "Another addition to this study is being checked. Wait for it.")
    new = replace(check_of(study, addition), key=key or uuid.uuid4().hex)
    new.request.check()
    if _user_of_inputs(new.request, study.owner):
        raise HttpError(409, IN_USE)
    limits.check_new_run(visitor)
    return queue_runs([new], study.owner, visitor, study)[0]


def _user_of_inputs(request: RunRequest, owner: str) -> Run | None:
    """Checks and locks its runs and uploads, and gives the run that has them already, if any."""
    _check_finished(request.run_ids())
    uploads = _complete_uploads(set(request.upload_ids()), owner)
    for upload in uploads:
        if problem := upload.lacks_rows_for(request):
            raise HttpError(409, problem)
    return Run.objects.open().filter(lasting=True, uploads__in=uploads).first()


def _earlier(new: NewRun, owner: str) -> Run | None:
    run = Run.objects.defer("report").filter(owner=owner, key=new.key).first()
    if run and run.request != new.request:
        raise HttpError(422, KEY_IN_USE)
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
