"""The site's three processes, and keeping them running."""

import logging
import os
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Sequence

from probing_data.errors import InputError

logger = logging.getLogger(__name__)
STOP_SECONDS = 8
WEB_THREADS = 64  # each upload in progress holds one

_PYTHON = (sys.executable, "-P", "-m")


def command(service: str, host: str, port: int) -> Sequence[str]:
    return {
        "web": (
            *(*_PYTHON, "granian", "--interface", "wsgi", "--host", host, "--port", str(port)),
            *("--blocking-threads", str(WEB_THREADS), "--backpressure", "1024", "--no-ws"),
            *("--log-level", "error", "--workers-kill-timeout", "3"),
            "linspector_web.wsgi:application",
        ),
        "worker": (*_PYTHON, "linspector_web.worker"),
        "scheduler": (*_PYTHON, "celery", "--quiet", "--app", "linspector_web.celery", "beat"),
    }[service]


def set_up(*, migrate: bool) -> None:
    """Find faults in the settings now, once, rather than in each restart of each service."""
    import django
    from django.core.exceptions import ImproperlyConfigured
    from django.core.management import call_command
    from django.db import OperationalError, connection

    os.environ["DJANGO_SETTINGS_MODULE"] = "linspector_web.settings"
    try:
        django.setup()
        if migrate:
            call_command("migrate", verbosity=0, skip_checks=True)
    except (ImproperlyConfigured, OSError) as error:
        raise InputError(str(error)) from error
    except OperationalError as error:
        raise InputError(f"The database is out of reach; check DATABASE_URL. {error}") from error
    connection.close()


def check_port(host: str, port: int) -> None:
    """The web server would share a port with another copy of itself, and say nothing."""
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        socket.create_server((host, port), family=family).close()
    except OSError as error:
        raise InputError(
            f"Cannot listen on {host}, port {port}: {os.strerror(error.errno or 0)}. "
            "Choose another with --port or --host."
        ) from error


def keep_running(services: Sequence[str], host: str, port: int, ready: Callable[[], None]) -> None:
    """Run the services, and start again any that ends, until Ctrl-C or a signal to stop."""
    for stop in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(stop, signal.default_int_handler)
    processes: dict[str, subprocess.Popen[bytes]] = {}

    def start(service: str) -> None:
        processes[service] = subprocess.Popen(command(service, host, port), process_group=0)

    announced = False
    try:
        for service in services:
            start(service)
        while True:
            time.sleep(1 if announced else 0.05)
            if not announced and (announced := "web" not in services or _listens(host, port)):
                ready()
            for service, process in list(processes.items()):
                if process.poll() is not None:
                    logger.warning("The %s ended (%d); restarting.", service, process.returncode)
                    _kill_group(process)
                    start(service)
    except KeyboardInterrupt:
        pass
    finally:
        _stop(list(processes.values()))


def _listens(host: str, port: int) -> bool:
    try:
        socket.create_connection((host, port), timeout=1).close()
    except OSError:
        return False
    return True


def _stop(processes: list[subprocess.Popen[bytes]]) -> None:
    for process in processes:
        process.terminate()
    deadline = time.monotonic() + STOP_SECONDS
    try:
        while time.monotonic() < deadline and any(each.poll() is None for each in processes):
            time.sleep(0.05)
    finally:  # also after a second Ctrl-C
        for process in processes:
            _kill_group(process)


def _kill_group(process: subprocess.Popen[bytes]) -> None:
    """The web server has a child, which would keep the port."""
    try:
        os.killpg(process.pid, signal.SIGKILL)
    except (ProcessLookupError, PermissionError):
        return
