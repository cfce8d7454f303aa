from collections.abc import Callable
from typing import TypeAlias

from django.db import OperationalError
from django.http import HttpRequest, HttpResponse
from django.utils.deprecation import MiddlewareMixin

from linspector_web.security.refusals import refusal

Handler: TypeAlias = Callable[[HttpRequest], HttpResponse]

# Images may be data (Bootstrap's form controls) or blobs (a chart on its way to a PNG).
POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data: blob:; "
    "connect-src 'self'; worker-src 'self'; form-action 'self'; base-uri 'none'; "
    "frame-ancestors 'none'"
)


def content_security_policy(get_response: Handler) -> Handler:
    def handle(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        response.setdefault("Content-Security-Policy", POLICY)
        return response

    return handle


class DatabaseOutage(MiddlewareMixin):
    """503 tells clients to try again, and ours do."""

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if not isinstance(error, OperationalError):
            return None
        return refusal(request, 503, "The site's database is out of reach. Try again in a moment.")
