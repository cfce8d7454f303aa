"""`/health`, for a monitor: 200 if runs can be done, else 503."""

from collections.abc import Callable

from django.db import Error as DatabaseError
from django.http import HttpRequest, JsonResponse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from linspector_web.celery import BROKER_ERRORS, app
from linspector_web.models import Worker
from linspector_web.security.limits import spare_disk


@require_safe
@never_cache
def health(request: HttpRequest) -> JsonResponse:
    parts = {
        "database": _passes(lambda: Worker.objects.count() >= 0),
        "broker": _passes(_broker_answers),
        "workers": _passes(lambda: Worker.alive() > 0),
        "disk": _passes(lambda: spare_disk() > 0),
    }
    return JsonResponse(parts, status=200 if all(parts.values()) else 503)


def _broker_answers() -> bool:
    with app.connection_for_write(connect_timeout=2) as connection:
        return bool(connection.ensure_connection(max_retries=0).connected)


def _passes(check: Callable[[], bool]) -> bool:
    try:
        return check()
    except (DatabaseError, *BROKER_ERRORS):
        return False
