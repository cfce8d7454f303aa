"""A probe or a comparison as a file."""

import json
from enum import StrEnum
from uuid import UUID

from django.http import HttpRequest, HttpResponse
from ninja import Router
from ninja.errors import HttpError

from linspector_web.api.answers import refusals
from linspector_web.models import Status
from linspector_web.pages.exports import FORMS, PAGE
from linspector_web.security.sharing import VisibleRun

router = Router()
FormName = StrEnum("FormName", list(FORMS))  # type: ignore[misc]


@router.get(
    "/runs/{uuid:run_id}/exports/{form}", auth=None, response={200: None, **refusals(404, 409, 422)}
)
def get_export(request: HttpRequest, run_id: UUID, form: FormName) -> HttpResponse:
    """The result of a probe or a comparison, to download."""
    visible = VisibleRun.of(request, run_id)
    run = visible.run
    if run.status != Status.DONE or not (visible.page and visible.page.exportable):
        raise HttpError(409, "Only a probe or a comparison that is done can be exported.")
    result = visible.page.load(visible.report())
    if (chosen := FORMS[form]) is PAGE:
        details = {each.name: json.loads(each.json) for each in visible.details()}
        text = PAGE.write(result, name=run.name, details=details)
    else:
        text = chosen.write(result)
    headers = {
        "Content-Disposition": f'attachment; filename="linspector-{chosen.file_name}"',
        "Cache-Control": "private, no-store",
    }
    return HttpResponse(text, content_type=f"{chosen.media_type}; charset=utf-8", headers=headers)
