"""The real site in processes of its own, and a plain client of its API."""

import base64
import os
import random
import re
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
import pytest
import requests

TUS = {"Tus-Resumable": "1.0.0"}
LAB_HOST = "lab.test"  # the test browsers take it for 127.0.0.1, but not for a secure origin
JOB = "linspector_web.jobs"
HOOKS = Path(__file__).with_name("hooks")
PORTS = iter(random.SystemRandom().sample(range(15_000, 32_000), 5000))


def free_port():
    """Each is given once, and from below the ports that the system hands to connections."""
    for port in PORTS:
        with suppress(OSError), socket.create_server(("127.0.0.1", port)):
            return port
    raise OSError("no port is free")


def wait_until(condition, seconds=180):
    """The first true value of `condition`, which may meet a server that is down meanwhile."""
    start = time.monotonic()
    while (waited := time.monotonic() - start) < seconds:
        with suppress(requests.RequestException):
            if value := condition():
                return value
        # Asking costs both sides CPU time, which the awaited work needs.
        time.sleep(min(0.05 + waited / 5, 0.2))
    raise TimeoutError(f"still false after {seconds} s: {condition}")


class Site:
    """`linspector serve`. Keywords are environment variables."""

    def __init__(self, home, command=(sys.executable, "-m", "linspector_cli"), **environment):
        self.home, self.command, self.port = Path(home), command, free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.environment = {**os.environ, "LINSPECTOR_HOME": str(home), **environment}
        self.environment.pop("DJANGO_SETTINGS_MODULE", None)
        paths = filter(None, [self.environment.get("PYTHONPATH"), str(HOOKS)])
        self.environment["PYTHONPATH"] = os.pathsep.join(paths)
        self.home.mkdir(exist_ok=True)
        self.log = self.home / "log.txt"
        self.started = []

    def start(self, *options):
        self.launch("serve", "--port", str(self.port), *options)
        return self

    def launch(self, *arguments):
        with self.log.open("a") as log:
            self.started.append(
                subprocess.Popen(
                    [*self.command, *arguments],
                    env=self.environment,
                    cwd=self.home,
                    stdout=log,
                    stderr=log,
                )
            )

    def wait_until_healthy(self):
        wait_until(lambda: requests.get(f"{self.url}/health", timeout=5).ok)
        return self

    def stop(self):
        for process in self.started:
            process.terminate()
        while self.started:
            self.started.pop().wait(90)

    def __enter__(self):
        try:
            return (self if self.started else self.start()).wait_until_healthy()
        except BaseException:
            self.__exit__()
            raise

    def __exit__(self, *error):
        self.stop()
        if "pytest" in sys.argv[0] or any(error):
            print(self.log.read_text()[-6000:])

    def shell(self, code):
        """Runs code in Django's shell, which has imported the models."""
        environment = {**self.environment, "DJANGO_SETTINGS_MODULE": "linspector_web.settings"}
        command = [sys.executable, "-m", "django", "shell", "-v0", "-c", code]
        subprocess.run(command, env=environment, check=True)

    def processes(self, word):
        """The site's processes with `word` as an argument."""
        found = []
        for top in self.started:
            for process in psutil.Process(top.pid).children(recursive=True):
                with suppress(psutil.Error):
                    found += [process] * (word in process.cmdline())
        return found

    def hold(self, start, at=None):
        """Calls `start`, and returns its result and its job, which waits for `resume()`.

        It waits at its very start, or else `at` a share of its progress.
        """
        earlier = self.processes(JOB)
        for name in ("held", "hold-at"):
            (self.home / name).unlink(missing_ok=True)
        (self.home / ("hold-at" if at else "hold-next-job")).write_text(str(at))
        result = start()

        def stopped():
            for job in self.processes(JOB):
                with suppress(psutil.NoSuchProcess):
                    if job not in earlier and job.status() == psutil.STATUS_STOPPED:
                        return job
            return None

        return result, wait_until(stopped, 300)

    def cancel_runs(self):
        """On the shared site, an earlier test's run could be taken for this one's."""
        self.shell("for run in Run.objects.open(): run.cancel()")
        wait_until(lambda: not self.processes(JOB))

    def started_runs(self):
        """Their ids, in the order of the attempts."""
        return re.findall(r"Run (\S+) \(\w+\) started", self.log.read_text())

    @contextmanager
    def another_worker(self, queues, command="linspector_cli serve --only worker"):
        own, self.command = self.command, (sys.executable, "-m", *command.split())
        self.launch("-Q", queues)
        self.command, worker = own, self.started[-1]
        try:
            yield
        finally:
            self.started.remove(worker)
            worker.terminate()
            assert worker.wait(90) == 0

    def files(self):
        """What is on disk of uploads and of jobs' work."""
        return [path for name in ("uploads", "work") for path in (self.home / name).iterdir()]

    def client(self, address=None):
        return Client(self.url, address)


class Client:
    """A new owner. With an address it is another visitor too, if the site expects a proxy."""

    def __init__(self, url, address=None):
        self.url = f"{url}/api/v1"
        self.token = requests.post(f"{self.url}/tokens", timeout=30).json()["token"]
        self.headers = {"Authorization": f"Bearer {self.token}", **TUS}
        if address:
            self.headers["X-Forwarded-For"] = address

    def call(self, method, path, headers=None, **more):
        headers = {**self.headers, **(headers or {})}
        return requests.request(method, self.url + path, headers=headers, timeout=120, **more)

    def announce(self, name, size, role="model", **more):
        given = {"filename": name, "role": role, **more}
        metadata = ",".join(
            f"{k} {base64.b64encode(v.encode()).decode()}" for k, v in given.items()
        )
        return self.call(
            "POST", "/uploads", {"Upload-Length": str(size), "Upload-Metadata": metadata}
        )

    def send(self, upload, offset, content):
        headers = {"Upload-Offset": str(offset), "Content-Type": "application/offset+octet-stream"}
        return self.call("PATCH", f"/uploads/{upload}", headers, data=content)

    def upload(self, path, role="model"):
        upload = self.announce(path.name, path.stat().st_size, role).headers["Location"][-36:]
        with path.open("rb") as file:
            response = self.send(upload, 0, file)
        assert response.status_code == 204, response.text
        return upload

    def start(self, **request):
        response = self.call("POST", "/runs", json=request)
        assert response.status_code == 201, response.text
        return response.json()["id"]

    def state(self, run):
        response = self.call("GET", f"/runs/{run}")
        response.raise_for_status()
        return response.json()

    def wait(self, run, *statuses, seconds=180):
        statuses = statuses or ("done", "failed", "cancelled")
        return wait_until(lambda: (now := self.state(run))["status"] in statuses and now, seconds)

    def report(self, run):
        state = self.wait(run)
        assert state["status"] == "done", state
        return self.call("GET", f"/runs/{run}/report").json()


@pytest.fixture(scope="session")
def site(tmp_path_factory, _isolated):
    """One site on SQLite and the embedded transport, for every test that leaves it as it is."""
    # All tests are one visitor, who must not reach a limit by what earlier tests left.
    limits = ("UPLOADS_PER_VISITOR", "RUNS_PER_VISITOR", "REQUESTS_PER_MINUTE")
    unlimited = {f"LINSPECTOR_{limit}": "1000000" for limit in limits}
    with Site(
        tmp_path_factory.mktemp("site"), LINSPECTOR_ALLOWED_HOSTS=LAB_HOST, **unlimited
    ) as running:
        yield running
