"""Runs of every kind: start, follow, fetch, rename, cancel and delete."""

from collections.abc import Iterable
from contextlib import suppress
from typing import Annotated, Any
from uuid import UUID

from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from ninja import Body, Field, Header, Router
from ninja import Status as Answer
from ninja.errors import HttpError

from linspector_web.api import starting
from linspector_web.api.answers import RunState, RunSummary, refusals
from linspector_web.api.auth import OwnedRequest
from linspector_web.api.states import state_of
from linspector_web.models import Run
from linspector_web.runs.catalogue import Strict, Text, any_request
from linspector_web.security.owners import visitor_of
from linspector_web.security.sharing import VisibleRun
from linspector_web.worker.studies.advancing import advance

router = Router()
AnyRequest: Any = any_request()
Key = Annotated[str | None, Header(alias="Idempotency-Key", pattern=r"^[\w-]{1,64}$")]


class Changes(Strict):
    name: Text | None = None
    shares_text: bool | None = Field(None, description="Show your own words to link holders.")


@router.post("/runs", response={201: RunState, **refusals(404, 409, 422)})
def start_run(request: OwnedRequest, body: Body[AnyRequest], key: Key = None) -> Answer[RunState]:
    """Queue a run. Repeating a request with its Idempotency-Key starts no second one."""
    parameters = body.model_dump(mode="json", exclude={"kind"})
    run = starting.start(body.kind, parameters, request.auth, visitor_of(request), key)
    return Answer(201, state_of(VisibleRun(run, owned=True)))


@router.get("/runs", response={200: list[RunSummary], **refusals()})
def list_runs(request: OwnedRequest) -> Iterable[Run]:
    """Your latest runs, newest first."""
    return Run.objects.of(request.auth)


@router.get("/runs/{uuid:run_id}", auth=None, response={200: RunState, **refusals(404)})
def get_run(request: HttpRequest, run_id: UUID) -> RunState:
    """The status and progress. With the owner's token, also the cause of a failure."""
    return state_of(VisibleRun.of(request, run_id))


@router.get(
    "/runs/{uuid:run_id}/report", auth=None, response={200: dict[str, Any], **refusals(404, 409)}
)
def get_report(request: HttpRequest, run_id: UUID) -> dict[str, Any]:
    """The result of a run that is done. A study has one as soon as a cell has ended."""
    visible = VisibleRun.of(request, run_id)
    if not visible.run.has_result:
        raise HttpError(409, f"This run has no report: its status is '{visible.run.status}'.")
    return visible.report()


@router.get(
    "/runs/{uuid:run_id}/details/{name}",
    auth=None,
    response={200: dict[str, Any], **refusals(404)},
)
def get_detail(request: HttpRequest, run_id: UUID, name: str) -> HttpResponse:
    """A part of the result that is kept apart, because it is large or quotes the owner's text."""
    detail = VisibleRun.of(request, run_id).detail(name)
    return HttpResponse(detail.json, content_type="application/json")


@router.get("/runs/{uuid:run_id}/artifact", response={200: None, **refusals(404)})
def get_artifact(request: OwnedRequest, run_id: UUID) -> FileResponse:
    """The file that the run made for its owner."""
    run = _owned(request, run_id)
    with suppress(FileNotFoundError):
        if run.report:
            name = run.report.get("artifact", run.request.artifact)
            return FileResponse(run.files.artifact.open("rb"), as_attachment=True, filename=name)
    raise HttpError(404, "This run made no file, or it was deleted after a week.")


@router.patch("/runs/{uuid:run_id}", response={200: RunState, **refusals(404, 409, 422)})
def change_run(request: OwnedRequest, run_id: UUID, changes: Changes) -> RunState:
    given = {"name": changes.name or None, "shares_text": changes.shares_text}
    changed = {name: value for name, value in given.items() if value is not None}
    _whole(request, run_id).change(**changed)
    return state_of(VisibleRun(_owned(request, run_id), owned=True))


@router.post("/runs/{uuid:run_id}/cancel", response={200: RunState, **refusals(404, 409)})
def cancel_run(request: OwnedRequest, run_id: UUID) -> RunState:
    """End the run and delete its uploads. A run that has ended stays as it is."""
    (run := _whole(request, run_id)).cancel()
    if run.is_study:
        advance(run.id)
    return state_of(VisibleRun(_owned(request, run_id), owned=True))


@router.delete("/runs/{uuid:run_id}", response={204: None, **refusals(404, 409)})
def delete_run(request: OwnedRequest, run_id: UUID) -> HttpResponse:
    """Delete the run and its report. Its link stops working."""
    _whole(request, run_id).discard()
    return HttpResponse(status=204)


def _owned(request: OwnedRequest, run_id: UUID) -> Run:
    return get_object_or_404(Run.objects.defer("report"), pk=run_id, owner=request.auth)


def _whole(request: OwnedRequest, run_id: UUID) -> Run:
    if (run := _owned(request, run_id)).study_id and run.lasting:
        raise HttpError(409, "This run is a part of a study. Do that to the study as a whole.")
    return run
