"""Version 1 of the HTTP API. The pages call it too."""

from collections.abc import Sequence

from django.http import HttpRequest, HttpResponse
from ninja import NinjaAPI
from ninja.errors import AuthenticationError, ValidationError

from linspector_web.api import auth, catalogue, exports, runs, tus
from linspector_web.security.refusals import refusal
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
api.add_router("", exports.router, tags=["runs"])


@api.exception_handler(InputError)
def _bad_input(request: HttpRequest, error: InputError) -> HttpResponse:
    return refusal(request, 422, str(error))


@api.exception_handler(ValidationError)
def _malformed(request: HttpRequest, error: ValidationError) -> HttpResponse:
    faults = (f"{_field(fault['loc'])}: {fault['msg']}." for fault in error.errors[:3])
    return refusal(request, 422, " ".join(faults))


def _field(place: Sequence[str | int]) -> str:
    """Its name, which pydantic may follow with a place in a list, or a union's member."""
    names = [part for part in place if isinstance(part, str)]
    return [name for name in names if not name.startswith("constrained-")][-1]


@api.exception_handler(AuthenticationError)
def _anonymous(request: HttpRequest, error: AuthenticationError) -> HttpResponse:
    message = "Send `Authorization: Bearer TOKEN`, with a token from POST /api/v1/tokens."
    return refusal(request, 401, f"{message} In a browser, allow cookies and reload the page.")
