"""Keeping the site's processes running, and leaving none behind."""

import logging
import os
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress

from linspector_web.config import lifeline

logger = logging.getLogger(__name__)
STOP_SECONDS = 8
TICK_SECONDS = 0.05
RESTART_SECONDS = 1  # at the least, between two starts of a service


class Service:
    """A command in a process group of its own, with whatever children it starts."""

    def __init__(self, name: str, command: Sequence[str]) -> None:
        # A worker hands its runs back. The others have nothing to save, and one holds the port.
        self.stop_seconds = STOP_SECONDS if name == "worker" else 0
        self.started = time.monotonic()
        self._lifeline = subprocess.Popen(
            [sys.executable, "-I", "-S", lifeline.__file__, str(self.stop_seconds)],
            stdin=subprocess.PIPE,
            process_group=0,
        )
        self.process = subprocess.Popen(command, process_group=self._lifeline.pid)
        assert self._lifeline.stdin
        os.write(self._lifeline.stdin.fileno(), b"%d" % self.process.pid)

    def is_running(self) -> bool:
        return self.process.poll() is None

    def kill(self) -> None:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self._lifeline.pid, signal.SIGKILL)
        self._lifeline.communicate()
        self.process.wait()


def keep_running(commands: Mapping[str, Sequence[str]], announce: Callable[[], bool]) -> None:
    """Run the commands, and start again any that ends, until Ctrl-C or a signal to stop.

    `announce` is called until it returns true. A second signal ends everything at once.
    """
    signals: list[int] = []
    for stop in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(stop, lambda number, frame: signals.append(number))
    services = {name: Service(name, command) for name, command in commands.items()}
    announced = False
    while not signals:
        time.sleep(TICK_SECONDS)
        announced = announced or announce()
        for name, service in services.items():
            if not service.is_running() and time.monotonic() > service.started + RESTART_SECONDS:
                logger.warning("The %s ended (%d); restarting.", name, service.process.returncode)
                service.kill()
                services[name] = Service(name, commands[name])
    _stop(list(services.values()), lambda: len(signals) > 1)


def _stop(services: Sequence[Service], at_once: Callable[[], bool]) -> None:
    asked = time.monotonic()
    for service in services:
        service.process.terminate()
    for service in sorted(services, key=lambda each: each.stop_seconds):
        deadline = asked + service.stop_seconds
        while service.is_running() and time.monotonic() < deadline and not at_once():
            time.sleep(TICK_SECONDS)
        service.kill()


def listens(host: str, port: int) -> bool:
    try:
        socket.create_connection((host, port), timeout=1).close()
    except OSError:
        return False
    return True
