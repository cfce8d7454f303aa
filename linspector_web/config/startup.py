"""What is checked and prepared once, before the site's processes start."""

import os
import resource
import socket
from contextlib import suppress

from filelock import FileLock

from probing_data.errors import InputError
from probing_data.home import check_writable, home, writing_in

OPEN_FILES = 65536  # each connection is one, and the usual limit is 1,024 or less


def check_home() -> None:
    with writing_in(home()):
        home().mkdir(mode=0o700, parents=True, exist_ok=True)
    check_writable(home())


def start_lock() -> FileLock:
    """Held until the site listens, so that a second start finds the tables made, the port taken."""
    return FileLock(home() / "start.lock")


def allow_many_connections() -> None:
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = OPEN_FILES if hard == resource.RLIM_INFINITY else min(OPEN_FILES, hard)
    with suppress(ValueError, OSError):  # macOS has a further limit
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, wanted), hard))


def allow_own_names(host: str) -> None:
    """Whoever listens beyond loopback means this machine to be reached by its name or address."""
    import psutil

    if host in ("127.0.0.1", "::1", "localhost"):
        return
    names = [host]
    if host in ("0.0.0.0", "::"):
        found = (each for card in psutil.net_if_addrs().values() for each in card)
        names = [each.address for each in found if each.family in (socket.AF_INET, socket.AF_INET6)]
    hosts = [f"[{name}]" if ":" in name else name for name in names]
    given = os.environ.get("LINSPECTOR_ALLOWED_HOSTS", "")
    os.environ["LINSPECTOR_ALLOWED_HOSTS"] = ",".join([given, socket.gethostname(), *hosts])


def set_up(*, migrate: bool) -> None:
    """Find faults in the settings now, once, rather than in each restart of each service."""
    import django
    from django.core.exceptions import ImproperlyConfigured
    from django.core.management import call_command
    from django.db import DatabaseError, connection

    os.environ["DJANGO_SETTINGS_MODULE"] = "linspector_web.settings"
    try:
        django.setup()
        if migrate:
            call_command("migrate", verbosity=0, skip_checks=True)
    except (ImproperlyConfigured, OSError) as error:
        raise InputError(str(error)) from error
    except DatabaseError as error:
        if connection.vendor != "sqlite":
            message = f"The database is out of reach; check DATABASE_URL. {error}"
            raise InputError(message) from error
        check_writable(home())
        raise InputError(
            f"Cannot use the database {connection.settings_dict['NAME']}: {error}. Check that the "
            "file is whole, that you may write to it, and that its disk has room."
        ) from error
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
