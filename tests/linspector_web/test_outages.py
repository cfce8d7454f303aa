"""No lost run and no file left behind, whatever is killed."""

import os
import shutil
import subprocess
import time
from contextlib import suppress

import psutil
import pytest
import requests

import probing
from tests.samples import probe_request
from tests.servers import RabbitMQ
from tests.site import JOB, Site, wait_until

pytestmark = pytest.mark.slow
WORKER = "linspector_web.worker"
SETTINGS = {"LINSPECTOR_LEASE_SECONDS": "5", "LINSPECTOR_DISK_RESERVE_GB": "0"}


@pytest.fixture(scope="module")
def right_loss(long_run):
    options = {"task_dirs": [long_run["task"]], "protocol": long_run["protocol"]}
    return probing.probe(long_run["vectors"], "Toy", **options).scores[0].loss


class HeldRun:
    """A run whose job has started, and is frozen."""

    def __init__(self, site, long_run):
        self.site, self.owner = site, site.client()
        request = probe_request(self.owner, **long_run)
        self.id, self.job = site.hold(lambda: self.owner.start(**request))

    def end(self):
        with suppress(psutil.NoSuchProcess):
            self.job.resume()
        loss = self.owner.report(self.id)["scores"][0]["loss"]
        wait_until(lambda: not self.site.files())
        return loss

    def attempts(self):
        return self.site.log.read_text().count(f"Run {self.id} (probe) started")


@pytest.mark.parametrize(
    ("victim", "attempts"), [(JOB, 2), (WORKER, 2), ("granian", 1), ("beat", 1)]
)
def test_a_killed_process_loses_no_run(setup, long_run, right_loss, victim, attempts):
    run = HeldRun(setup, long_run)
    setup.processes(victim)[0].kill()
    assert run.end() == right_loss
    assert run.attempts() == attempts


@pytest.mark.parametrize("server", ["database", "broker"])
def test_a_killed_server_loses_no_run(composed, long_run, right_loss, server):
    run = HeldRun(composed.wait_until_healthy(), long_run)
    getattr(composed, server).kill()
    assert requests.get(f"{composed.url}/health").json()[server] is False
    run.job.resume()
    psutil.wait_procs([run.job], timeout=60)  # it ends while the server is away
    getattr(composed, server).start()
    assert run.end() == right_loss


def test_a_run_that_is_asked_for_while_the_broker_is_down_is_done_later(composed, vectors, task):
    owner = composed.wait_until_healthy().client()
    composed.broker.kill()
    run = owner.start(**probe_request(owner, vectors, task))
    composed.broker.start()
    assert owner.report(run)["scores"]


def test_a_message_that_comes_twice_starts_nothing(setup, long_run, right_loss):
    run = HeldRun(setup, long_run)
    setup.shell("from linspector_web.worker.dispatch import *; send_tasks({'vectors': 2})")
    time.sleep(1)
    assert len(setup.processes(JOB)) == 1
    assert (run.end(), run.attempts()) == (right_loss, 1)


def test_a_run_may_outlast_the_brokers_patience(composed, long_run, right_loss):
    runs = [HeldRun(composed.wait_until_healthy(), long_run)]
    worker = composed.processes(WORKER)
    time.sleep(4 * RabbitMQ.ACK_SECONDS)
    assert [(run.end(), run.attempts()) for run in runs] == [(right_loss, 1)]
    assert composed.processes(WORKER) == worker
    assert "PRECONDITION_FAILED" not in composed.log.read_text()
    assert composed.is_healthy("worker")


def test_a_job_that_always_dies_is_given_up(setup, long_run):
    run = HeldRun(setup, long_run)

    def kill_until_it_fails():
        for job in setup.processes(JOB):
            with suppress(psutil.NoSuchProcess):
                job.kill()
        return run.owner.state(run.id)["error"]

    assert "interrupted 3 times" in wait_until(kill_until_it_fails)
    assert run.attempts() == 3
    run.owner.call("DELETE", f"/runs/{run.id}")
    wait_until(lambda: not setup.files())


def test_a_long_model_run_does_not_hold_up_a_vector_run(setup, long_run, vectors, task, tmp_path):
    folder = long_run["vectors"].parent
    archive = shutil.make_archive(tmp_path / "model", "tar", folder, "long.vec")  # a model's queue
    slow = HeldRun(setup, {**long_run, "vectors": tmp_path / archive})
    waiting = slow.owner.start(**probe_request(slow.owner, tmp_path / archive, task))
    zipped = tmp_path / shutil.make_archive(tmp_path / "toy", "zip", vectors.parent, vectors.name)
    for quick in (vectors, zipped):
        assert slow.owner.report(slow.owner.start(**probe_request(slow.owner, quick, task)))
    assert slow.owner.state(waiting)["place_in_line"] == 1
    slow.end()


def test_a_link_outlives_celerys_rows_and_a_restart(setup, vectors, task):
    owner = setup.client()
    report = owner.report(run := owner.start(**probe_request(owner, vectors, task)))
    setup.shell("TaskResult.objects.all().delete()")
    setup.stop()
    setup.start().wait_until_healthy()
    assert owner.report(run) == report
    assert requests.get(f"{setup.url}/runs/{run}/").ok


@pytest.mark.parametrize(
    ("limit", "named"),
    [
        ({"LINSPECTOR_JOB_MINUTES": "0.05"}, "0.05 minutes"),
        ({"LINSPECTOR_JOB_MEMORY_GB": "0.045"}, "0.045 GB"),
    ],
)
def test_limits_end_the_process(tmp_path, long_run, limit, named):
    with Site(tmp_path / "home", **limit) as site:
        owner = site.client()
        uploads = {"model": {"uploads": [owner.upload(long_run["vectors"], "part")]}}
        own = {"task_uploads": [owner.upload(long_run["task"], "data")]}
        request = {"kind": "probe", "language": "Toy", "protocol": "paper", **uploads, **own}
        run, job = site.hold(lambda: owner.start(**request))
        if "GB" in named:
            job.resume()
        assert named in owner.wait(run)["error"]
        assert not job.is_running()
        wait_until(lambda: len(site.files()) == 2)  # the uploads, for a smaller run
        owner.call("DELETE", f"/runs/{run}")
        assert not site.files()


@pytest.fixture
def small_disk(setup):
    """A few megabytes for the uploads and for the jobs' work, on one file system."""
    if os.geteuid() != 0:
        pytest.skip("needs root, to mount a small disk")
    disk = setup.home / "disk"
    disk.mkdir()
    subprocess.run(["mount", "-t", "tmpfs", "-o", "size=6m", "tmpfs", disk], check=True)
    for name in ("uploads", "work"):
        (setup.home / name).rmdir()
        (disk / name).mkdir()
        (setup.home / name).symlink_to(disk / name)
    yield disk
    for name in ("uploads", "work"):
        (setup.home / name).unlink()
        (setup.home / name).mkdir()
    subprocess.run(["umount", "--lazy", disk], check=True)


def test_a_full_disk_is_named_and_the_site_recovers(setup, small_disk, long_run, right_loss):
    def fill():
        with suppress(OSError), (small_disk / "filler").open("wb", buffering=0) as filler:
            while True:
                filler.write(bytes(4096))

    owner = setup.client()
    assert owner.announce("large.vec", 10**7).status_code == 507
    content = long_run["vectors"].read_bytes()
    upload = owner.announce("cut.vec", len(content)).headers["Location"][-36:]
    fill()
    assert "disk is full" in owner.send(upload, 0, content[:50_000]).json()["detail"]
    owner.call("DELETE", f"/uploads/{upload}")
    (small_disk / "filler").unlink()

    run = HeldRun(setup, {**long_run, "contextual": True})  # such a job writes its tasks out
    fill()
    run.job.resume()
    assert "disk" in (error := run.owner.wait(run.id)["error"]) or "space" in error
    wait_until(lambda: not setup.files())
    (small_disk / "filler").unlink()
    assert HeldRun(setup, long_run).end() == right_loss
