"""A probe or a comparison as a file."""

import json
from importlib import import_module
from typing import Literal
from uuid import UUID

from django.http import HttpRequest, HttpResponse
from ninja import Router
from ninja.errors import HttpError

from linspector_web import runs
from linspector_web.api.answers import refusals
from linspector_web.models import Status
from linspector_web.standalone import standalone_page

router = Router()
Form = Literal["json", "csv", "latex", "markdown", "html", "methods", "bibtex"]
FILES = {
    "json": ("report.json", "application/json"),
    "csv": ("scores.csv", "text/csv"),
    "latex": ("table.tex", "application/x-tex"),
    "markdown": ("result.md", "text/markdown"),
    "html": ("result.html", "text/html"),
    "methods": ("methods.tex", "application/x-tex"),
    "bibtex": ("references.bib", "application/x-bibtex"),
}


@router.get(
    "/runs/{uuid:run_id}/exports/{form}", auth=None, response={200: None, **refusals(404, 409, 422)}
)
def get_export(request: HttpRequest, run_id: UUID, form: Form) -> HttpResponse:
    """The result of a probe or a comparison, to download."""
    run, owned = runs.readable(request, run_id)
    if run.status != Status.DONE or run.kind not in ("probe", "compare"):
        raise HttpError(409, "Only a probe or a comparison that is done can be exported.")
    page = import_module(f"linspector_web.pages.results.{run.kind}")
    result = page.parse(runs.report_for(run, owned))
    if form == "html":
        readable = (
            run.details.all() if owned or run.shares_text else run.details.filter(private=False)
        )
        text = standalone_page(
            result, run.name, {each.name: json.loads(each.json) for each in readable}
        )
    else:
        text = result.export(form)
    name, content_type = FILES[form]
    headers = {
        "Content-Disposition": f'attachment; filename="linspector-{name}"',
        "Cache-Control": "private, no-store",
    }
    return HttpResponse(text, content_type=f"{content_type}; charset=utf-8", headers=headers)
