"""`linspector serve`"""

import os
import sys
from typing import Annotated, Literal

from typer import Option

from probing_data.home import home, writing_in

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
    from linspector_web.config import services, startup, supervisor

    if queues:
        os.environ["LINSPECTOR_QUEUES"] = queues
    wanted = [only] if only else ["web", "worker", "scheduler"]
    startup.check_home()
    lock = startup.start_lock()
    if "web" in wanted:
        with writing_in(home()):
            lock.acquire()
        startup.check_port(host, port)
        startup.allow_many_connections()
        startup.allow_own_names(host)
    startup.set_up(migrate="web" in wanted)

    def announce() -> bool:
        if "web" in wanted and not supervisor.listens(host, port):
            return False
        lock.release()
        shown = {"0.0.0.0": "localhost", "::": "localhost", "::1": "[::1]"}.get(host, host)
        where = f"at http://{shown}:{port}/" if "web" in wanted else f"its {only}."
        print(f"Linspector is running {where}", file=sys.stderr)
        return True

    supervisor.keep_running({name: services.command(name, host, port) for name in wanted}, announce)
