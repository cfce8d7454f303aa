"""What one visitor may ask of the server. Past a limit, the refusal names it."""

import shutil
import time
from collections import Counter
from datetime import timedelta

from django.conf import settings
from django.db.models import Q
from django.db.models.functions import Now
from django.http import HttpRequest, HttpResponse
from ninja.errors import HttpError

from linspector_web.models import Role, Run, Upload
from linspector_web.security.middleware import Handler
from linspector_web.security.owners import visitor_of
from linspector_web.security.refusals import refusal

# An upload that has stood still for this long no longer holds room for its missing part.
STALLED = timedelta(minutes=10)


def check_size(size: int, role: str) -> None:
    limit = settings.MAX_TASK_UPLOAD_BYTES if role == Role.DATA else settings.MAX_UPLOAD_BYTES
    if size > limit:
        raise HttpError(
            413,
            f"The file has {_gb(size)}, and this server's limit is {_gb(limit)}. Compress it, or "
            "use the `linspector` command on your own machine.",
        )


def check_new_upload(visitor: str, size: int, role: str) -> None:
    check_size(size, role)
    if Upload.objects.filter(visitor=visitor).count() >= settings.UPLOADS_PER_VISITOR:
        raise HttpError(
            429,
            f"You have {settings.UPLOADS_PER_VISITOR} uploads waiting, which is this server's "
            "limit. Use or remove some first; unused ones are deleted after a day.",
        )
    arriving = Upload.objects.filter(touched__gt=Now() - STALLED)
    if size > (room := spare_disk() - sum(_held(each, visitor) for each in arriving)):
        raise HttpError(
            507,
            f"The file has {_gb(size)}, but the server's disk has room for {_gb(max(room, 0))} "
            "above its reserve. Compress the file, try again later, or tell the site's operator.",
        )


def _held(upload: Upload, visitor: str) -> int:
    """The room for its missing part. A mere announcement must not shut other visitors out."""
    missing = upload.size - upload.received
    return missing if upload.visitor == visitor else min(missing, 10 * upload.received)


def check_new_run(visitor: str) -> None:
    alone = Q(study=None) | Q(
        lasting=False, study__ended__isnull=False
    )  # an open study counts once
    if Run.objects.open().filter(alone, visitor=visitor).count() >= settings.RUNS_PER_VISITOR:
        raise HttpError(
            429,
            f"You have {settings.RUNS_PER_VISITOR} unfinished runs, which is this server's limit. "
            "Wait for one to end, or cancel it.",
        )


def spare_disk() -> int:
    return int(shutil.disk_usage(settings.UPLOAD_ROOT).free - settings.DISK_RESERVE_BYTES)


def limit_request_rate(get_response: Handler) -> Handler:
    """Not Ninja's throttling, which counts only the API's requests that pass authentication.

    So it would let anyone guess at the access key and the admin's password without a limit.
    """
    requests, minute = Counter[str](), 0

    def handle(request: HttpRequest) -> HttpResponse:
        nonlocal minute
        if minute != (minute := int(time.monotonic() // 60)):
            requests.clear()
        requests[visitor := visitor_of(request)] += 1
        if requests[visitor] <= settings.REQUESTS_PER_MINUTE:
            return get_response(request)
        limit = f"{settings.REQUESTS_PER_MINUTE:,} requests a minute"
        response = refusal(request, 429, f"This server's limit is {limit}. Wait, then try again.")
        response["Retry-After"] = 60 - int(time.monotonic() % 60)
        return response

    return handle


def _gb(size: int) -> str:
    return f"{size / settings.GB:.3g} GB"
