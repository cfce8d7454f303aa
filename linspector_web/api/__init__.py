"""Version 1 of the HTTP API. The pages call it too."""

from collections.abc import Sequence
from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from ninja import NinjaAPI
from ninja.errors import AuthenticationError, HttpError, ValidationError

from linspector_web.api import auth, catalogue, exports, runs, studies, tus
from linspector_web.security.refusals import is_from_page, not_found, refusal
from probing_data.errors import InputError

api = NinjaAPI(
    title="Linspector",
    version="1",
    description="Upload a model with tus, start a run, follow it, and fetch its report.",
    urls_namespace="api",
    docs_url=None,  # its viewer would load from a CDN
    auth=auth.OWNER,
)
api.add_router("", auth.router, tags=["owners"])
api.add_router("", catalogue.router, tags=["catalogue"])
api.add_router("", tus.router, tags=["uploads"])
api.add_router("", runs.router, tags=["runs"])
api.add_router("", studies.router, tags=["runs"])
api.add_router("", exports.router, tags=["runs"])


@api.exception_handler(InputError)
def _bad_input(request: HttpRequest, error: InputError) -> HttpResponse:
    return refusal(request, 422, str(error), error.option)


@api.exception_handler(HttpError)
def _refused(request: HttpRequest, error: HttpError) -> HttpResponse:
    return refusal(request, error.status_code, str(error))


api.exception_handler(Http404)(not_found)


@api.exception_handler(ValidationError)
def _malformed(request: HttpRequest, error: ValidationError) -> HttpResponse:
    field = _field(error.errors[0]["loc"])
    if is_from_page(request):  # which shows it at that field
        return refusal(request, 422, f"{_rule(error.errors[0])}.", field)
    faults = (f"{_field(fault['loc'])}: {_rule(fault)}." for fault in error.errors[:3])
    return refusal(request, 422, " ".join(faults), field)


def _rule(fault: dict[str, Any]) -> str:
    match fault:
        case {"type": "string_pattern_mismatch", "loc": ("body", *_)}:
            return "A name cannot hold a tab, a line break or another control character"
        case {"type": "string_too_long", "ctx": {"max_length": most}}:
            return f"A name can have at most {most:,} characters"
    return str(fault["msg"])


def _field(place: Sequence[str | int]) -> str:
    """Its name, which pydantic may follow with a place in a list, or a union's member."""
    names = [part for part in place if isinstance(part, str)]
    return [name for name in names if not name.startswith("constrained-")][-1]


@api.exception_handler(AuthenticationError)
def _anonymous(request: HttpRequest, error: AuthenticationError) -> HttpResponse:
    if is_from_page(request):
        message = "This browser is not known as the owner. Allow cookies, and reload the page."
    else:
        message = "Send `Authorization: Bearer TOKEN`, with a token from POST /api/v1/tokens."
    return refusal(request, 401, message)
