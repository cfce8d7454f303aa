"""docker-compose.yml without Docker: each service's command and environment as a plain process."""

import json
import os
import re
import shutil
import subprocess
import sys
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pytest

from tests.conftest import ROOT
from tests.servers import Postgres, RabbitMQ
from tests.site import Site, wait_until


def services(*options):
    """As the real `docker compose config` reads them."""
    for compose in (["docker", "compose"], ["docker-compose"]):
        command = [*compose, "--file", ROOT / "docker-compose.yml", *options]
        command += ["config", "--format", "json"]
        if (
            shutil.which(compose[0])
            and not subprocess.run([*compose, "version"], capture_output=True).returncode
        ):
            return json.loads(subprocess.check_output(command))["services"]
    pytest.skip("needs docker compose")


class ComposeSite(Site):
    def __init__(self, folder, servers, also=None, **environment):
        """The servers listen on loopback, and on the address `also`."""
        self.services = services()
        self.places = {"/secrets": str(folder), "/data": str(folder / "data")}
        path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
        subprocess.run(
            self.local(self.services["secrets"]["command"]), env={"PATH": path}, check=True
        )
        password = (folder / "password").read_text().strip()
        self.database = servers.enter_context(Postgres(password, also))
        self.broker = servers.enter_context(RabbitMQ(password, also))
        self.places["database:5432"] = f"127.0.0.1:{self.database.port}"
        self.places["broker:5672"] = f"127.0.0.1:{self.broker.port}"
        given = self.services["web"]["environment"]
        given = dict(zip(given, self.local(given.values()), strict=True))
        super().__init__(folder / "data", (), PATH=path, **given, **environment)
        self.environment.update(given)
        self.places |= {"0.0.0.0": "127.0.0.1", "8000": str(self.port)}

    def local(self, words):
        """The words, with this machine's folders and ports in place of the containers'."""
        pattern = "|".join(map(re.escape, self.places))
        return [re.sub(pattern, lambda match: self.places[match[0]], word) for word in words]

    def is_healthy(self, service):
        _, *check = self.local(self.services[service]["healthcheck"]["test"])
        return subprocess.run(check, env=self.environment, capture_output=True).returncode == 0

    def start(self):
        self.launch(*self.local(self.services["web"]["command"]))
        wait_until(lambda: self.is_healthy("web"))
        for service in ("worker", "scheduler"):
            self.launch(*self.local(self.services[service]["command"]))
        return self


@contextmanager
def compose_site(folder, **environment):
    with ExitStack() as servers, ComposeSite(folder, servers, **environment) as site:
        yield site
