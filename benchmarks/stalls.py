"""How quickly the site answers while 500 connections to it stand still."""

import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

import requests

from benchmarks.arguments import benchmark_parser
from tests.compose import compose_site
from tests.samples import probe_request, write_task, write_vectors
from tests.site import Site
from tests.stalling import KINDS, stalled, web_process


def measure(site, kind, count, files):
    with stalled(site, {kind: count}):
        waits = []
        for _ in range(20):
            asked = time.perf_counter()
            requests.get(f"{site.url}/health", timeout=10).raise_for_status()
            waits.append(time.perf_counter() - asked)
            time.sleep(0.05)
        owner, asked = site.client(), time.perf_counter()
        assert owner.report(owner.start(**probe_request(owner, *files)))["scores"]
        print(
            f"  {count} stalled in {kind}: /health within {max(waits) * 1000:.0f} ms; another "
            f"visitor's upload and run {time.perf_counter() - asked:.1f} s; web process "
            f"{web_process(site).memory_info().rss / 1e6:.0f} MB",
            flush=True,
        )


def main():
    sites = {"embedded": Site, "servers": compose_site}
    parser = benchmark_parser(__doc__)
    parser.add_argument("--connections", type=int, default=500)
    parser.add_argument("--kinds", nargs="+", choices=KINDS, default=KINDS)
    parser.add_argument("--sites", nargs="+", choices=sites, default=list(sites))
    given = parser.parse_args()
    for name in given.sites:
        with ExitStack() as cleanup:
            folder = Path(cleanup.enter_context(tempfile.TemporaryDirectory()))
            files = write_vectors(folder / "toy.vec"), write_task(folder / "colour.tsv")
            site = cleanup.enter_context(sites[name](folder))
            print(name)
            for kind in given.kinds:
                measure(site, kind, given.connections, files)


if __name__ == "__main__":
    main()
