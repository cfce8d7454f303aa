"""PostgreSQL and RabbitMQ servers of a test's own, which it may kill.

POSTGRES_INITDB and RABBITMQ_SERVER name the programs of other versions than the system's.
"""

import os
import shutil
import signal
import socket
import subprocess
import tempfile
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

from tests.site import free_port, wait_until

USER = "linspector"


def accepts(port):
    with suppress(OSError), socket.create_connection(("127.0.0.1", port), timeout=1):
        return True
    return False


def find_program(name, *folders):
    places = [str(path) for pattern in folders for path in sorted(Path("/").glob(pattern))]
    found = shutil.which(name, path=os.pathsep.join([*places, os.environ["PATH"]]))
    return found or pytest.skip(f"needs the program {name}")


class Server:
    process = None

    def __init__(self, also=None):
        self.addresses = list(filter(None, ["127.0.0.1", also]))
        self.port = free_port()
        self.folder = Path(tempfile.mkdtemp(prefix="linspector-server-"))

    def start(self):
        with (self.folder / "log.txt").open("a") as log:
            self.process = self.launch(stdout=log, stderr=log, cwd=self.folder)
        wait_until(self.answers)

    def answers(self):
        return accepts(self.port)

    def kill(self):
        top = psutil.Process(self.process.pid)
        family = [top, *top.children(recursive=True)]
        for process in family:
            with suppress(psutil.NoSuchProcess):
                process.send_signal(signal.SIGKILL)
        self.process.wait()
        psutil.wait_procs(family, timeout=5)

    def __enter__(self):
        try:
            self.start()
        except TimeoutError:
            self.__exit__()
            raise
        return self

    def __exit__(self, *error):
        self.kill()
        shutil.rmtree(self.folder, ignore_errors=True)


class Postgres(Server):
    def __init__(self, password, also=None):
        initdb = os.environ.get("POSTGRES_INITDB")
        self.bin = Path(initdb or find_program("initdb", "usr/lib/postgresql/*/bin")).parent
        super().__init__(also)
        (self.folder / "password").write_text(password)
        self.user = "postgres" if os.geteuid() == 0 else None  # it refuses to run as root
        if self.user:
            shutil.chown(self.folder, self.user)
        run = {"user": self.user, "cwd": self.folder, "check": True, "capture_output": True}
        options = ["--auth=scram-sha-256", "--pwfile=password", "--no-sync", "--encoding=UTF8"]
        subprocess.run([self.bin / "initdb", "-D", "data", "-U", USER, *options], **run)
        with (self.folder / "data/pg_hba.conf").open("a") as rules:
            rules.write("host all all samenet scram-sha-256\n")
        create = f"CREATE DATABASE {USER}".encode()
        subprocess.run(
            [self.bin / "postgres", "--single", "-D", "data", "postgres"], input=create, **run
        )

    def launch(self, **more):
        (self.folder / "data/postmaster.pid").unlink(missing_ok=True)
        options = ["-D", "data", "-p", str(self.port), "-k", "", "-c", "max_connections=300"]
        options += ["-h", ",".join(self.addresses)]
        return subprocess.Popen([self.bin / "postgres", *options], user=self.user, **more)

    def answers(self):
        where = ["-q", "-h", "127.0.0.1", "-p", str(self.port)]
        return subprocess.call([self.bin / "pg_isready", *where]) == 0


class RabbitMQ(Server):
    """It gives up on a message that is not acknowledged within two seconds, not thirty minutes.

    It also refuses the features that RabbitMQ 4 has deprecated, as its later releases do.
    """

    ACK_SECONDS = 2
    DEPRECATED = ("transient_nonexcl_queues", "global_qos")

    def __init__(self, password, also=None):
        self.program = os.environ.get("RABBITMQ_SERVER") or find_program(
            "rabbitmq-server", "usr/lib/rabbitmq/bin"
        )
        super().__init__(also)
        self.password = password
        (self.folder / "rabbitmq.conf").write_text(
            "".join(f"listeners.tcp.{n} = {a}:{self.port}\n" for n, a in enumerate(self.addresses))
            + f"consumer_timeout = {self.ACK_SECONDS * 1000}\n"
        )
        denied = ", ".join(f"{feature} => false" for feature in self.DEPRECATED)
        options = f"{{channel_tick_interval, 500}}, {{permit_deprecated_features, #{{{denied}}}}}"
        (self.folder / "advanced.config").write_text(f"[{{rabbit, [{options}]}}].")

    def launch(self, **more):
        environment = {
            "HOME": self.folder,
            "PATH": f"{Path(self.program).parent}{os.pathsep}{os.environ['PATH']}",  # for Erlang
            "ERL_EPMD_ADDRESS": "127.0.0.1",
            "ERL_EPMD_PORT": free_port(),
            "RABBITMQ_DEFAULT_USER": USER,  # as in docker-compose.yml
            "RABBITMQ_DEFAULT_PASS": self.password,
            "RABBITMQ_NODENAME": f"test{self.port}@localhost",
            "RABBITMQ_DIST_PORT": free_port(),
            "RABBITMQ_CONFIG_FILE": self.folder / "rabbitmq.conf",
            "RABBITMQ_ADVANCED_CONFIG_FILE": self.folder / "advanced.config",
            "RABBITMQ_ENABLED_PLUGINS_FILE": self.folder / "plugins",
            "RABBITMQ_MNESIA_BASE": self.folder / "data",
            "RABBITMQ_LOG_BASE": self.folder / "logs",
            "RABBITMQ_SERVER_ADDITIONAL_ERL_ARGS": "+sbwt none +sbwtdcpu none +sbwtdio none",
        }
        environment = {name: str(value) for name, value in environment.items()}
        # Erlang's name server would otherwise start as a daemon, and outlast the test.
        command = ["sh", "-c", 'epmd & "$0"', self.program]
        return subprocess.Popen(command, env=os.environ | environment, **more)
