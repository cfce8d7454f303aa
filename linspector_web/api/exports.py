"""A result as a file."""

import json
from enum import StrEnum
from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.utils.http import content_disposition_header
from ninja import Router
from ninja.errors import HttpError

from linspector_web.api.answers import refusals
from linspector_web.pages.exports import FORMS, PAGE
from linspector_web.security.sharing import VisibleRun
from probing.exports import Exportable
from probing.exports.figures import MEDIA_TYPES, ImageFormat

router = Router()
FormName = StrEnum("FormName", list(FORMS))  # type: ignore[misc]
RESPONSES = {200: None, **refusals(404, 409, 422)}


@router.get("/runs/{uuid:run_id}/exports/{form}", auth=None, response=RESPONSES)
def get_export(request: HttpRequest, run_id: UUID, form: FormName) -> HttpResponse:
    """A result, to download."""
    visible = VisibleRun.of(request, run_id)
    result = _result_of(visible)
    if (chosen := FORMS[form]) is PAGE:
        details = {each.name: json.loads(each.json) for each in visible.details()}
        text = PAGE.write(result, name=visible.run.name, details=details)
    else:
        text = chosen.write(result)
    return _download(text, chosen.file_name, f"{chosen.media_type}; charset=utf-8")


@router.get("/runs/{uuid:run_id}/figure", auth=None, response=RESPONSES)
def get_figure(
    request: HttpRequest, run_id: UUID, format: ImageFormat = "pdf", name: str | None = None
) -> HttpResponse:
    """A figure for a paper. Without a `name`, the result's main one."""
    image = _result_of(VisibleRun.of(request, run_id)).draw(format, name)
    return _download(image, f"{name or 'figure'}.{format}", MEDIA_TYPES[format])


def _result_of(visible: VisibleRun) -> Exportable:
    if not visible.run.has_result or not (visible.page and visible.page.exportable):
        raise HttpError(409, "This run has nothing to export: it is not done, or has no scores.")
    result: Exportable = visible.result()
    return result


def _download(content: str | bytes, file_name: str, content_type: str) -> HttpResponse:
    headers = {
        "Content-Disposition": content_disposition_header(True, f"linspector-{file_name}"),
        "Cache-Control": "private, no-store",
    }
    return HttpResponse(content, content_type=content_type, headers=headers)
