"""Starting a run."""

import uuid

from django.db import IntegrityError, transaction
from django.db.models import QuerySet
from django.db.models.functions import Now
from ninja.errors import HttpError

from linspector_web.kinds.base import RunRequest, TaskChoice
from linspector_web.models import Run, Status, Upload
from linspector_web.security import limits
from linspector_web.uploads.receiving import GONE
from linspector_web.worker.tasks import wake


def start(request: RunRequest, owner: str, visitor: str, key: str | None) -> Run:
    """Queue a run. Asking again with the same key, or the same uploads, gives the same run."""
    earlier = Run.objects.filter(owner=owner, key=(key := key or uuid.uuid4().hex))
    if run := earlier.first():
        return run
    request.check()
    sources = _finished_runs(request.run_ids())
    parameters = request.model_dump(mode="json")
    kind = parameters.pop("kind")
    try:
        with transaction.atomic():
            uploads = _complete_uploads(set(request.upload_ids()), owner)
            _check_sifted(request, uploads)
            if user := Run.objects.filter(lasting=True, uploads__in=uploads).first():
                if (user.kind, user.parameters) == (kind, parameters):
                    return user
                raise HttpError(409, "Another run is using these uploads. Upload them again.")
            limits.check_new_run(visitor)
            run = Run.objects.create(
                kind=kind,
                name=request.title(uploads)[:200],
                parameters=parameters,
                lasting=request.lasting,
                lane=request.lane(uploads),
                owner=owner,
                visitor=visitor,
                key=key,
            )
            run.uploads.set(uploads)
            run.sources.set(sources)
    except IntegrityError:  # the same request, at the same moment
        return earlier.get()
    wake(run.lane)
    return run


def _finished_runs(ids: list[uuid.UUID]) -> list[Run]:
    finished = list(Run.objects.filter(pk__in=ids, lasting=True, status=Status.DONE).only("id"))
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
        if upload.sifted_for and not request.can_use_sifted(TaskChoice(**upload.sifted_for)):
            raise HttpError(
                409, f"{upload.name} holds only the rows of other tasks. Send it again."
            )
