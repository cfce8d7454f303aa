"""Kills, resuming, turns and choice of queues: embedded, and on PostgreSQL and RabbitMQ."""

import random
import statistics
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil

from benchmarks.arguments import benchmark_parser
from benchmarks.server import WORKER, seconds, submit
from tests.compose import ComposeSite, compose_site
from tests.samples import (
    EXAMPLE,
    FOR_MODELS,
    checkpoints_request,
    probe_request,
    write_task,
    write_vectors,
)
from tests.site import JOB, Site, wait_until

SETTINGS = {
    "LINSPECTOR_LEASE_SECONDS": "6",
    "LINSPECTOR_PROXIES": "1",
    "LINSPECTOR_QUEUES": "steps,vectors",
    "LINSPECTOR_REQUESTS_PER_MINUTE": "1000000",
}
KILLS, WORDS = 20, 20_000
SETUPS = {"embedded": Site, "servers": compose_site}


def kills(site, folder):
    files = (
        write_vectors(folder / "toy.vec", 10_000, 100, 1),
        write_task(folder / "toy.tsv", 10_000),
    )
    rng, owner, runs = random.Random(0), site.client(), []
    alone = owner.report(owner.start(**probe_request(owner, *files)))["scores"]
    servers = ["database", "broker"] if isinstance(site, ComposeSite) else []
    for _ in range(KILLS):
        site.wait_until_healthy()
        runs += submit(owner, files, 3)[1]  # one more than there are slots
        victim = rng.choice([JOB, WORKER, "granian", "beat", *servers])
        wait_until(lambda: site.processes(JOB))
        time.sleep(rng.uniform(0, 0.4))
        if victim in servers:
            getattr(site, victim).kill()
            getattr(site, victim).start()
        else:
            with suppress(psutil.NoSuchProcess, IndexError):
                site.processes(victim)[0].kill()
        for run in runs[-3:]:
            owner.wait(run)
    right = sum(
        owner.state(run)["status"] == "done" and owner.report(run)["scores"] == alone
        for run in runs
    )
    with suppress(TimeoutError):
        wait_until(lambda: not site.files(), 30)
    return (
        f"{KILLS} random kills: {right} of {len(runs)} runs right; {len(site.files())} files left"
    )


def resume(site, folder):
    vectors, task = write_vectors(folder / "long.vec", WORDS, 300, 1), folder / "long.tsv"
    task.write_text("".join(f"word{number}\tL{number % 60}\n" for number in range(WORDS)))
    owner = site.client()
    with site.another_worker("models"):
        owner.report(owner.start(**FOR_MODELS))  # so that the worker's start is not timed
        first, second = (checkpoints_request(owner, vectors, task, 19, "part") for _ in range(2))
        runs = []
        whole = seconds(lambda: (runs.append(owner.start(**first)), owner.wait(runs[0])))
        run, job = site.hold(lambda: owner.start(**second), at=0.9)
        rest = seconds(lambda: (job.kill(), owner.wait(run)))
    same = owner.report(run)["scores"] == owner.report(runs[0])["scores"]
    return f"killed at 90%: {rest:.1f} s more, {rest / whole:.0%} of {whole:.1f} s; same: {same}"


def turns(site, folder):
    busy, newcomer = site.client("203.0.113.1"), site.client("203.0.113.2")
    jobs = [site.hold(lambda: busy.start(**EXAMPLE))[1] for _ in range(2)]
    for _ in range(50):
        busy.start(**EXAMPLE)
    place = newcomer.state(run := newcomer.start(**EXAMPLE))["place_in_line"]
    before = len(site.started_runs())
    jobs[0].resume()
    wait_until(lambda: not jobs[0].is_running())
    wait = seconds(lambda: wait_until(lambda: run in site.started_runs()))
    ahead = site.started_runs()[before:].index(run)
    site.cancel_runs()
    return (
        f"behind 50 runs: number {place} in line; {ahead} started before it; "
        f"it started within {wait:.2f} s of a free slot"
    )


def models(site, folder):
    owner = site.client()
    for _ in range(2):
        site.hold(lambda: owner.start(**EXAMPLE))
    others = [owner.start(**EXAMPLE) for _ in range(10)]
    with site.another_worker("models"):
        done = [owner.report(owner.start(**FOR_MODELS)) for _ in range(5)]
        taken = len(set(others).intersection(site.started_runs()))
    site.cancel_runs()
    return f"a worker with -Q models: {len(done)} of 5 model runs, {taken} of 10 waiting others"


def idle(site, folder):
    def delay():
        before, started = len(site.started_runs()), time.perf_counter()
        run = owner.start(kind="prepare", language="de", suite="bundled")
        while len(site.started_runs()) == before:
            time.sleep(0.002)
        took = time.perf_counter() - started
        owner.wait(run)
        time.sleep(random.uniform(0.2, 0.3))  # out of step with any polling
        return took

    owner, [worker] = site.client(), site.processes(WORKER)
    median = statistics.median(delay() for _ in range(15))
    used = sum(worker.cpu_times()[:2])
    time.sleep(20)
    share = (sum(worker.cpu_times()[:2]) - used) / 20
    return f"idle worker: {share:.1%} of a core; from request to start: {median * 1000:.0f} ms"


def main():
    parts = {part.__name__: part for part in (kills, resume, turns, models, idle)}
    parser = benchmark_parser(__doc__)
    parser.add_argument("--only", nargs="+", choices=parts, default=list(parts))
    parser.add_argument("--setups", nargs="+", choices=SETUPS, default=list(SETUPS))
    given = parser.parse_args()
    for setup in given.setups:
        with tempfile.TemporaryDirectory() as name, SETUPS[setup](Path(name), **SETTINGS) as site:
            for part in given.only:
                print(f"{setup}, {parts[part](site, Path(name))}", flush=True)


if __name__ == "__main__":
    main()
