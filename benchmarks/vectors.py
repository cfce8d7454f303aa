"""All of a language's tasks on static vectors, through each door, beside peers and floor."""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.doors import time_api, time_page
from benchmarks.measure import LINSPECTOR, median, print_timings, time_process
from tests.site import Site

SIZES = {"small": 20_000, "usual": 500_000, "tenfold": 5_000_000}
ONE_THREAD = {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}  # scikit-learn is quicker so
REPEATS = 3


def benchmark(vectors: Path, folder: Path, given: argparse.Namespace) -> None:
    language, suite, megabytes = given.language, given.suite, vectors.stat().st_size / 1e6
    command = [*LINSPECTOR, "probe", vectors, "--language", language, "--suite", suite]
    call = f"import probing; probing.probe({str(vectors)!r}, {language!r}, suite={suite!r})"

    def peer(name):
        return [sys.executable, "-m", "benchmarks.vector_peers", name, vectors, folder / "tasks"]

    quick = {
        "command": (command,),
        "library": ([sys.executable, "-c", call],),
        "peer: streaming, one BLAS thread": (peer("streaming"), ONE_THREAD),
        "floor: reading the bytes": (peer("read"),),
    }
    rounds = [{name: time_process(*run) for name, run in quick.items()} for _ in range(REPEATS)]
    timings = {name: median([each[name] for each in rounds]) for name in quick}
    if "gensim" not in given.skip and megabytes < 5000:
        timings["peer: gensim, one BLAS thread"] = time_process(peer("gensim"), ONE_THREAD)
    title = f"{vectors.name}, {megabytes:,.0f} MB, {language}, {suite}"
    print_timings(title, timings)

    if "paper" not in given.skip and megabytes < 5000:
        paper = {"command": time_process([*command, "--protocol", "paper"])}
        paper["peer: PyTorch loop, one thread"] = time_process(peer("torch"), ONE_THREAD)
        print_timings("the paper protocol", paper)

    if "site" in given.skip:
        return
    with Site(folder / "site") as site:
        request = {"kind": "probe", "language": language, "suite": suite}
        time_api(site, {**request, "kind": "prepare"})
        print(f"\nAPI, upload's end to report: {time_api(site, request, [vectors]):.2f} s")
        page = time_page(site, vectors, language, suite)
        print(
            f"Page, upload's end to chart: {page.after_upload:.2f} s; in all {page.seconds:.1f} s"
        )
        slow = time_page(site, vectors, language, suite, megabits=20)
        whole = megabytes * 8 / 20
        print(
            f"Page at 20 Mbit/s: sent {slow.sent_bytes / 1e6:.1f} MB, chart after "
            f"{slow.seconds:.1f} s. The whole file needs {whole:.0f} s on that line, "
            f"{whole / slow.seconds:.1f} times as long."
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--vectors", type=Path, help="a real file, instead of made-up ones")
    parser.add_argument("--language", default="de")
    parser.add_argument("--suite", default="bundled")
    parser.add_argument("--sizes", nargs="+", choices=SIZES, default=list(SIZES))
    parser.add_argument("--dimensions", default="300")
    parser.add_argument("--skip", nargs="+", choices=["gensim", "paper", "site"], default=[])
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        # In other processes, because a child's peak memory starts at its parent's.
        export = (
            "from probing_data import *; from pathlib import Path; write_tasks(load_tasks("
            f"{given.language!r}, suite={given.suite!r})[1], Path({name!r}, 'tasks'))"
        )
        subprocess.run([sys.executable, "-c", export], check=True)
        if given.vectors:
            return benchmark(given.vectors.absolute(), folder, given)
        for size in given.sizes:
            path = folder / f"{size}.vec"
            shape = [given.language, given.suite, str(SIZES[size]), given.dimensions]
            subprocess.run(
                [sys.executable, "-m", "benchmarks.vector_inputs", path, *shape], check=True
            )
            benchmark(path, folder, given)
            path.unlink()
    return None


if __name__ == "__main__":
    main()
