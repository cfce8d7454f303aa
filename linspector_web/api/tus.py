"""Resumable uploads: the tus protocol 1.0.0, with creation, deferred lengths and termination."""

import base64
from typing import Annotated, Any, Literal
from uuid import UUID

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from ninja import Body, Header, Router
from ninja.errors import HttpError

from linspector_web.api.answers import refusals
from linspector_web.api.auth import OwnedRequest
from linspector_web.models import Role, Upload
from linspector_web.runs.catalogue import Strict, Text, schema_of
from linspector_web.runs.requests import TaskChoice
from linspector_web.security.middleware import Handler
from linspector_web.security.owners import visitor_of
from linspector_web.uploads import receiving

router = Router()
VERSION = "1.0.0"
CONTENT_TYPE = "application/offset+octet-stream"
ONE = "/uploads/{uuid:upload_id}"

Version = Annotated[str, Header(alias="Tus-Resumable", examples=[VERSION])]
Length = Annotated[int | None, Header(alias="Upload-Length", ge=0, lt=2**63)]
Deferred = Annotated[Literal["1"] | None, Header(alias="Upload-Defer-Length")]
Offset = Annotated[int, Header(alias="Upload-Offset", ge=0)]
Metadata = Annotated[
    str,
    Header(
        alias="Upload-Metadata",
        description="`filename`, `role` (model, part, data), `sifted_for`.",
        pattern=r"^[ -~]*$",  # it is sent back as a header
        max_length=1 << 16,
    ),
]
SiftedFor = schema_of(TaskChoice)


class Renaming(Strict):
    filename: Text


def middleware(get_response: Handler) -> Handler:
    """What tus asks of every request and response, even of a refusal that no view here makes."""

    def handle(request: HttpRequest) -> HttpResponse:
        if not request.path.startswith("/api/v1/uploads"):
            return get_response(request)
        request.method = request.headers.get("X-HTTP-Method-Override", request.method)
        response = get_response(request)
        response["Tus-Resumable"] = response["Tus-Version"] = VERSION
        return response

    return handle


@router.api_operation(["OPTIONS"], "/uploads", auth=None, response={204: None, **refusals()})
def describe_uploads(request: HttpRequest) -> HttpResponse:
    extensions = "creation,creation-defer-length,termination"
    about = {"Tus-Extension": extensions, "Tus-Max-Size": settings.MAX_UPLOAD_BYTES}
    return HttpResponse(status=204, headers=about)


@router.post("/uploads", response={201: None, **refusals(412, 413, 422, 507)})
def create_upload(
    request: OwnedRequest,
    length: Length = None,
    deferred: Deferred = None,
    version: Version = "",
    metadata: Metadata = "",
) -> HttpResponse:
    """Announce a file. The last part of the `Location` header is its id."""
    _require(version)
    if (length is None) != bool(deferred):
        raise HttpError(400, "Send either Upload-Length, or `Upload-Defer-Length: 1`.")
    given = _parse_metadata(metadata)
    if (role := given.get("role", Role.MODEL)) not in Role.values:
        raise HttpError(422, f"The role must be one of: {', '.join(Role.values)}.")
    name = given.get("filename") or given.get("name", "")
    more = {"sifted_for": _sifted_for(given), "metadata": metadata}
    upload = receiving.begin(request.auth, visitor_of(request), name, length, role, **more)
    return HttpResponse(status=201, headers={"Location": f"{request.path}/{upload.id}"})


@router.api_operation(["HEAD"], ONE, response={200: None, **refusals(404, 412)})
def locate_upload(request: OwnedRequest, upload_id: UUID, version: Version = "") -> HttpResponse:
    """Ask where to resume."""
    response = _position(200, upload := _owned(request, upload_id, version))
    if upload.metadata:
        response["Upload-Metadata"] = upload.metadata
    return response


@router.patch(
    ONE,
    response={204: None, **refusals(404, 409, 412, 413, 415, 422, 507)},
    openapi_extra={
        "requestBody": {
            "content": {CONTENT_TYPE: {"schema": {"type": "string", "format": "binary"}}}
        }
    },
)
def continue_upload(
    request: OwnedRequest,
    upload_id: UUID,
    offset: Offset,
    whole: Length = None,
    version: Version = "",
) -> HttpResponse:
    """Send the next bytes. A model that cannot be read is refused after its first megabyte."""
    upload = _owned(request, upload_id, version)
    if request.content_type != CONTENT_TYPE:
        raise HttpError(415, f"The Content-Type must be {CONTENT_TYPE}.")
    if offset != upload.received:
        raise HttpError(409, f"The upload continues at byte {upload.received}, not {offset}.")
    length = request.headers.get("Content-Length", "")
    if upload.open_ended:
        if whole is None and not length.isdecimal():
            raise HttpError(400, "Until the upload's length is known, send a Content-Length.")
        if whole is not None and whole < offset:
            raise HttpError(400, f"{offset} bytes have arrived, so the length cannot be {whole}.")
        size = offset + int(length) if whole is None else whole
        receiving.lengthen(upload, size, is_whole=whole is not None)
    if length.isdecimal() and offset + int(length) > upload.size:
        raise HttpError(413, f"This would pass the announced length of {upload.size} bytes.")
    # Django reads nothing of a body that comes with no length, as a streaming client's does.
    receiving.receive(upload, offset, request.read if length else request.META["wsgi.input"].read)
    return _position(204, upload)


@router.delete(ONE, response={204: None, **refusals(404, 409, 412)})
def delete_upload(request: OwnedRequest, upload_id: UUID, version: Version = "") -> HttpResponse:
    _unused(_owned(request, upload_id, version)).discard()
    return HttpResponse(status=204)


@router.put(f"{ONE}/filename", response={204: None, **refusals(404, 409, 422)})
def rename_upload(request: OwnedRequest, upload_id: UUID, body: Body[Renaming]) -> HttpResponse:
    """Give an upload another name, such as one with its folder. This is no part of tus."""
    receiving.rename(_unused(_owned(request, upload_id, VERSION)), body.filename)
    return HttpResponse(status=204)


def _unused(upload: Upload) -> Upload:
    if upload.runs.filter(lasting=True, ended=None).exists():
        raise HttpError(409, "A run is using this upload. Cancel the run instead.")
    return upload


def _owned(request: OwnedRequest, upload_id: UUID, version: str) -> Upload:
    _require(version)
    if upload := Upload.objects.filter(pk=upload_id, owner=request.auth).first():
        return upload
    raise HttpError(404, receiving.GONE)


def _require(version: str) -> None:
    if version != VERSION:
        raise HttpError(412, f"Send the header `Tus-Resumable: {VERSION}`.")


def _parse_metadata(header: str) -> dict[str, str]:
    pairs = (pair.strip().partition(" ") for pair in header.split(","))
    try:
        return {key: base64.b64decode(value).decode(errors="replace") for key, _, value in pairs}
    except ValueError:
        raise HttpError(400, "Upload-Metadata must hold pairs of a key and base64.") from None


def _sifted_for(metadata: dict[str, str]) -> dict[str, Any] | None:
    if "sifted_for" not in metadata:
        return None
    try:
        choice = SiftedFor.model_validate_json(metadata["sifted_for"])
        return choice.model_dump(mode="json")
    except ValueError:
        raise HttpError(422, "sifted_for must be the task fields of a run, as JSON.") from None


def _position(status: int, upload: Upload) -> HttpResponse:
    length = {"Upload-Defer-Length": 1} if upload.open_ended else {"Upload-Length": upload.size}
    place = {"Upload-Offset": upload.received, **length}
    headers = {**place, "Upload-Content": upload.content, "Cache-Control": "no-store"}
    return HttpResponse(status=status, headers=headers)
