"""Starting runs, and who may read what of them."""

import uuid
from typing import Any

from django.db import IntegrityError, transaction
from django.db.models import QuerySet
from django.db.models.functions import Now
from django.http import Http404, HttpRequest
from ninja.errors import HttpError

from linspector_web import limits
from linspector_web.kinds.base import RunRequest, TaskChoice
from linspector_web.models import Detail, Run, Status, Upload
from linspector_web.owners import owner_of
from linspector_web.uploads import GONE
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


def readable(request: HttpRequest, run_id: uuid.UUID) -> tuple[Run, bool]:
    """The run, if the request may read it, and whether it comes from the run's owner."""
    run = Run.objects.defer("report").filter(pk=run_id).first()
    owned = run is not None and run.owner == owner_of(request)
    if run is None or not (owned or run.lasting):
        raise Http404
    return run, owned


def error_for(run: Run, owned: bool) -> str:
    """A failure may quote a line of an upload, so only the owner reads it."""
    return run.error if owned or not run.error else "The run failed. Its owner can see why."


def report_for(run: Run, owned: bool) -> dict[str, Any]:
    """The report; for anyone but the owner, without words from the owner's own tasks."""
    report: dict[str, Any] = run.report or {}
    if owned or run.shares_text or not run.parameters.get("task_uploads"):
        return report
    return {
        **report,
        "notices": [{**notice, "examples": []} for notice in report["notices"]],
        "checkpoints": [
            {**each, "lookup": each["lookup"] and {**each["lookup"], "unknown_examples": []}}
            for each in report["checkpoints"]
        ],
    }


def details_for(run: Run, owned: bool) -> QuerySet[Detail]:
    return run.details.all() if owned or run.shares_text else run.details.filter(private=False)


def detail_for(run: Run, owned: bool, name: str) -> str:
    """A detail, as JSON."""
    if not (detail := run.details.filter(name=name).first() if name.isprintable() else None):
        raise Http404
    if detail.private and not (owned or run.shares_text):
        raise HttpError(403, "This quotes its owner's own text, which the owner has not shared.")
    return detail.json
