"""`linspector serve`"""

import os
import sys
from typing import Annotated, Literal

from typer import Option

Service = Literal["web", "worker", "scheduler"]


def serve(
    port: Annotated[int, Option(min=1, max=65535)] = 8000,
    host: Annotated[str, Option(help="0.0.0.0 lets other machines in.")] = "127.0.0.1",
    only: Annotated[Service | None, Option(help="Run just this one of the three.")] = None,
    queues: Annotated[
        str | None,
        Option("--queues", "-Q", metavar="NAME,…", help="The worker's: steps, vectors, models."),
    ] = None,
) -> None:
    """Serve the site, with its worker and scheduler. Ctrl-C ends all of it."""
    from linspector_web.config import services

    if queues:
        os.environ["LINSPECTOR_QUEUES"] = queues
    wanted = [only] if only else ["web", "worker", "scheduler"]
    if "web" in wanted:
        services.check_port(host, port)
    services.set_up(migrate="web" in wanted)

    def ready() -> None:
        shown = {"0.0.0.0": "localhost", "::": "localhost", "::1": "[::1]"}.get(host, host)
        where = f" at http://{shown}:{port}/" if "web" in wanted else f"its {only}."
        print(f"Linspector is running {where.strip()}", file=sys.stderr)

    services.keep_running(wanted, host, port, ready)
