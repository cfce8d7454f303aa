from collections.abc import Callable
from typing import TypeAlias

from django.conf import settings
from django.core.exceptions import ObjectDoesNotExist
from django.http import HttpRequest, HttpResponse, UnreadablePostError
from django.utils.deprecation import MiddlewareMixin

from linspector_web.models.outage import is_outage
from linspector_web.security.refusals import not_found, refusal
from probing_data.home import servers_fault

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


class Outages(MiddlewareMixin):
    """What is no fault in our code gets its cause named. Our clients try again after a 503."""

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if isinstance(error, UnreadablePostError):
            return refusal(request, 400, "The request broke off or stood still. Send it again.")
        if fault := servers_fault(error, settings.HOME):
            return refusal(request, 507, fault)
        if isinstance(error, ObjectDoesNotExist):  # it was deleted while this request read it
            return not_found(request, error)
        if not is_outage(error):
            return None
        return refusal(request, 503, "The site's database is out of reach. Try again in a moment.")
