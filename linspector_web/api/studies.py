"""What a study has that other runs have not."""

from typing import Any
from uuid import UUID

from django.http import Http404, HttpRequest
from django.shortcuts import get_object_or_404
from ninja import Body, Router
from ninja import Status as Answer

from linspector_web.api import starting
from linspector_web.api.answers import CellState, RunState, refusals
from linspector_web.api.auth import OwnedRequest
from linspector_web.api.runs import Key
from linspector_web.api.states import state_of
from linspector_web.models import Run, Status
from linspector_web.runs.catalogue import schema_of
from linspector_web.runs.study.inputs import Addition
from linspector_web.security.owners import visitor_of
from linspector_web.security.sharing import VisibleRun
from linspector_web.worker.studies.parts import Parts

router = Router()
AdditionBody: Any = schema_of(Addition)


@router.get(
    "/runs/{uuid:run_id}/cells", auth=None, response={200: list[CellState], **refusals(404)}
)
def list_cells(request: HttpRequest, run_id: UUID) -> list[CellState]:
    """A study's runs as they stand now, one for each model and language."""
    if not (study := VisibleRun.of(request, run_id).run).is_study:
        raise Http404
    cells = Parts.of(study).cells
    return [CellState(**it.plan, status=Status(it.status), run=it.id) for it in cells]


@router.post("/runs/{uuid:run_id}/additions", response={201: RunState, **refusals(404, 409, 422)})
def add_to_study(
    request: OwnedRequest, run_id: UUID, body: Body[AdditionBody], key: Key = None
) -> Answer[RunState]:
    """Add to a study, and run what is missing in it.

    The answer is the run that checks this. If that fails, the study is as it was.
    """
    studies = Run.objects.defer("report")
    study = get_object_or_404(studies, pk=run_id, owner=request.auth, kind="study")
    check = starting.add(study.id, body.model_dump(mode="json"), visitor_of(request), key)
    return Answer(201, state_of(VisibleRun(check, owned=True)))
