"""The site's three processes."""

import sys
from collections.abc import Sequence

_PYTHON = (sys.executable, "-P", "-m")


def command(service: str, host: str, port: int) -> Sequence[str]:
    return {
        "web": (
            *(*_PYTHON, "granian", "--interface", "asginl", "--host", host, "--port", str(port)),
            *("--http", "1", "--no-ws", "--backpressure", "65536"),
            *("--log-level", "error", "--workers-kill-timeout", "1"),
            "linspector_web.server.asgi:application",
        ),
        "worker": (*_PYTHON, "linspector_web.worker"),
        "scheduler": (
            *(*_PYTHON, "celery", "--quiet", "--app", "linspector_web.celery"),
            *("--skip-checks", "beat"),  # Django's checks would import all pages and the API
        ),
    }[service]
