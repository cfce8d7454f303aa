"""A worker with a network, a name and a mount of its own, which shares only a folder."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.compose import compose_site
from tests.samples import probe_request
from tests.servers import find_program
from tests.site import wait_until

HERE, THERE = "203.0.113.1", "203.0.113.2"  # reserved for examples, so no real host has them
NAME = f"lsp{os.getpid()}"


@pytest.fixture
def ip():
    """Makes the second host's network, with a cable to this one."""
    program = find_program("ip", "usr/sbin")

    def run(words, check=True):
        return subprocess.run([program, *words.split()], check=check, capture_output=True)

    if run(f"netns add {NAME}", check=False).returncode:
        pytest.skip("needs root, to make a network namespace")
    try:
        run(f"link add {NAME} type veth peer name cable netns {NAME}")
        for prefix, device, address in (("", NAME, HERE), (f"-n {NAME}", "cable", THERE)):
            run(f"{prefix} address add {address}/30 dev {device}")
            run(f"{prefix} link set {device} up")
        yield run
    finally:
        run(f"link delete {NAME}", check=False)
        run(f"netns delete {NAME}")


@pytest.mark.slow
def test_a_second_host_does_the_model_runs_and_may_be_cut_off(ip, tmp_path, vectors, task):
    settings = {"LINSPECTOR_QUEUES": "steps,vectors", "LINSPECTOR_LEASE_SECONDS": "5"}
    (mount := tmp_path / "mount").mkdir()
    with compose_site(tmp_path, also=HERE, **settings) as site:
        urls = [
            f"{name}={site.environment[name].replace('127.0.0.1', HERE)}"
            for name in ("DATABASE_URL", "CELERY_BROKER_URL")
        ]
        worker = [sys.executable, "-m", "linspector_cli", "serve", "--only=worker", "-Q", "models"]
        set_up = 'hostname second && mount --bind "$0" "$LINSPECTOR_HOME" && exec "$@"'
        site.launch(
            *("env", *urls, f"LINSPECTOR_HOME={mount}", find_program("ip", "usr/sbin")),
            *("netns", "exec", NAME, "unshare", "--uts", "sh", "-c", set_up, site.home, *worker),
        )
        owner = site.client()

        def start():
            return owner.start(**probe_request(owner, vectors, task, analyses=["control"]))

        run, job = site.hold(start, at=0.5)
        assert Path(f"/proc/{job.pid}/ns/net").readlink() != Path("/proc/self/ns/net").readlink()
        job.resume()
        scores = owner.report(run)["scores"]
        assert scores[0]["accuracy"] > 0.95
        site.shell("Worker.objects.get(host='second')")

        run, job = site.hold(start, at=0.5)
        ip(f"-n {NAME} link set cable down")  # at that end, so that our route stays
        site.launch(*worker)
        assert owner.report(run)["scores"] == scores
        ip(f"-n {NAME} link set cable up")
        wait_until(lambda: not job.is_running() and not site.files())
