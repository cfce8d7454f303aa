"""The site under load, on PostgreSQL and RabbitMQ as docker-compose.yml runs it."""

import hashlib
import http.client
import os
import statistics
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import requests

from benchmarks.arguments import benchmark_parser
from tests.compose import compose_site
from tests.samples import probe_request, write_task, write_vectors

WORKER = "linspector_web.worker"


def seconds(action) -> float:
    started = time.perf_counter()
    action()
    return time.perf_counter() - started


def large_upload(site, folder, gigabytes):
    path, block = folder / "large.bin", os.urandom(10**8)
    with path.open("wb") as file:
        file.writelines(bytes([number % 256]) + block[1:] for number in range(gigabytes * 10))
    os.sync()
    copying = seconds(lambda: subprocess.run(["cp", "--reflink=never", path, folder / "copy"]))
    (folder / "copy").unlink()
    os.sync()
    owner, size = site.client(), path.stat().st_size
    upload = owner.announce(path.name, size, "part").headers["Location"][-36:]

    def send(until):
        """The rest of the file is promised, but the line drops at byte `until`."""
        offset = int(owner.call("HEAD", f"/uploads/{upload}").headers["Upload-Offset"])
        connection = http.client.HTTPConnection("127.0.0.1", site.port)
        headers = {"Upload-Offset": offset, "Content-Type": "application/offset+octet-stream"}
        headers |= {**owner.headers, "Content-Length": size - offset}
        connection.request("PATCH", f"/api/v1/uploads/{upload}", headers=headers)
        with path.open("rb") as file:
            connection.sock.sendfile(file, offset, until - offset)
        if until == size:
            assert connection.getresponse().status == 204
        connection.close()

    sending = seconds(lambda: (send(size // 2), time.sleep(0.1), send(size)))
    digests = set()
    for each in (path, site.home / "uploads" / upload):
        with each.open("rb") as file:
            digests.add(hashlib.file_digest(file, "sha256").digest())
    web = site.processes("granian")[0].children(recursive=True)
    status = "".join(Path(f"/proc/{process.pid}/status").read_text() for process in web)
    peak = max(int(line.split()[1]) for line in status.splitlines() if line.startswith("VmHWM"))
    owner.call("DELETE", f"/uploads/{upload}")
    path.unlink()
    print(
        f"{gigabytes} GB upload, cut and resumed: {sending:.1f} s; cp {copying:.1f} s, so "
        f"{copying / sending:.2f} of its speed; same checksum: {len(digests) == 1}; "
        f"web process at most {peak / 1e3:.0f} MB"
    )


def submit(owner, files, count):
    bodies = [probe_request(owner, *files) for _ in range(count)]
    started = time.perf_counter()
    with ThreadPoolExecutor(count) as pool:
        return started, list(pool.map(lambda body: owner.start(**body), bodies))


def fifty_at_once(site, files, alone):
    owner = site.client()
    started, runs = submit(owner, files, 50)
    waits, unfinished = [], list(runs)
    while unfinished:
        run, asked = unfinished.pop(0), time.perf_counter()
        unfinished += [run] * (owner.state(run)["status"] in ("queued", "running"))
        waits.append(time.perf_counter() - asked)
        time.sleep(0.04)  # as fifty open pages ask, every two seconds
    took = time.perf_counter() - started
    same = sum(owner.report(run)["scores"] == alone for run in runs)
    slow = statistics.quantiles(waits, n=20)[-1] * 1000
    print(f"50 runs at once: {same} as alone, in {took:.0f} s; progress p95 {slow:.0f} ms")


def scaling(site, files, count=12):
    def throughput():
        for core, worker in enumerate(site.processes(WORKER)):
            worker.cpu_affinity([sorted(os.sched_getaffinity(0))[core]])
        owner = site.client()
        started, runs = submit(owner, files, count)
        for run in runs:
            while owner.state(run)["status"] != "done":
                time.sleep(0.25)
        return count / (time.perf_counter() - started)

    one = throughput()
    site.launch(*site.local(site.services["worker"]["command"]))
    time.sleep(8)
    print(f"Two workers, one core each: {throughput() / one:.2f} times the throughput of one")
    site.stop()
    site.start().wait_until_healthy()


def many_stored(site, run):
    def page_after(stored):
        site.shell(
            f"import uuid; run = Run.objects.get(pk='{run}'); fields = vars(run).copy()\n"
            "for name in ('_state', 'id', 'key', 'owner'): del fields[name]\n"
            "Run.objects.bulk_create((Run(key=uuid.uuid4().hex, **fields) for _ in "
            f"range({stored} - Run.objects.count())), batch_size=1000)"
        )
        times = [seconds(lambda: requests.get(f"{site.url}/runs/{run}/")) for _ in range(100)]
        return statistics.median(times) * 1000

    few, many = page_after(10), page_after(100_000)
    print(f"Result page: {few:.1f} ms with 10 stored runs, {many:.1f} ms with 100,000")


def main():
    parser = benchmark_parser(__doc__)
    parser.add_argument("--gigabytes", type=int, default=8)
    parser.add_argument("--only", nargs="+", default=["stored", "upload", "fifty", "scaling"])
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        files = (
            write_vectors(folder / "toy.vec", 10_000, 100, 1),
            write_task(folder / "toy.tsv", 10_000),
        )
        with compose_site(folder, LINSPECTOR_LEASE_SECONDS="6") as site:
            owner = site.client()
            alone = owner.report(run := owner.start(**probe_request(owner, *files)))["scores"]
            parts = {
                "stored": lambda: many_stored(site, run),
                "upload": lambda: large_upload(site, folder, given.gigabytes),
                "fifty": lambda: fifty_at_once(site, files, alone),
                "scaling": lambda: scaling(site, files),
            }
            for part in given.only:
                parts[part]()
                sys.stdout.flush()


if __name__ == "__main__":
    main()
