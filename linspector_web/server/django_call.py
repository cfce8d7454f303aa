"""One request put to Django, in the terms of WSGI."""

import io
import sys
from dataclasses import dataclass
from typing import Any, TypeAlias
from wsgiref.util import FileWrapper

from linspector_web.wsgi import application

Environ: TypeAlias = dict[str, Any]
BLOCK_BYTES = 1 << 15  # of a file that is sent; the web server queues several for a slow reader


@dataclass(frozen=True)
class Answer:
    status: int
    headers: list[tuple[bytes, bytes]]
    content: bytes = b""
    stream: Any = None  # a file's blocks, to be closed after use


def environ_of(scope: dict[str, Any]) -> Environ:
    environ: Environ = {
        "REQUEST_METHOD": scope["method"],
        "PATH_INFO": scope["path"].encode().decode("latin-1"),
        "QUERY_STRING": scope["query_string"].decode("latin-1"),
        "SERVER_NAME": scope["server"][0],
        "SERVER_PORT": str(scope["server"][1]),
        "REMOTE_ADDR": scope["client"][0],
        "wsgi.url_scheme": scope["scheme"],
        "wsgi.input": io.BytesIO(),
        "wsgi.errors": sys.stderr,
        "wsgi.file_wrapper": lambda file, _: FileWrapper(file, BLOCK_BYTES),
    }
    for name, value in scope["headers"]:
        if b"_" in name:  # X_Forwarded_For would pass for the header that a proxy sets
            continue
        key, text = name.decode("latin-1").upper().replace("-", "_"), value.decode("latin-1")
        key = key if key in ("CONTENT_TYPE", "CONTENT_LENGTH") else f"HTTP_{key}"
        separator = "; " if key == "HTTP_COOKIE" else ","
        environ[key] = f"{environ[key]}{separator}{text}" if key in environ else text
    return environ


def has_body(environ: Environ) -> bool:
    return environ.get("CONTENT_LENGTH", "0") != "0" or "HTTP_TRANSFER_ENCODING" in environ


def call_django(environ: Environ) -> Answer:
    start: list[Any] = []
    response: Any = application(environ, lambda *given: start.extend(given))  # type: ignore[arg-type]
    status = int(start[0][:3])
    headers = [(name.encode(), value.strip().encode("latin-1")) for name, value in start[1]]
    if getattr(response, "streaming", True):
        return Answer(status, headers, stream=response)
    response.close()  # in this thread, since it also retires the thread's database connection
    return Answer(status, headers, response.content)
