"""Every benchmark, or those that are named: `python -m benchmarks [NAME…]`.

After one name may come the options of that benchmark: see `python -m benchmarks.NAME --help`.
"""

import argparse
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.arguments import benchmark_parser
from benchmarks.case import SIZES
from benchmarks.features import building, tables, textcnn, transformer, vectors
from benchmarks.interfaces import INTERFACES, visit
from benchmarks.lower_bounds import time_reading
from benchmarks.table import print_feature
from tests.site import Site

FEATURES = {
    "vectors": vectors.cases,
    "paper": vectors.paper_cases,
    "transformer": transformer.cases,
    "contextual": transformer.contextual_cases,
    "building": building.cases,
    "tables": tables.cases,
    "arrays": tables.array_cases,
    "predict": tables.predict_cases,
    "reading": tables.reading_cases,
    "textcnn": textcnn.cases,
    "units": textcnn.units_cases,
}
# Each has a table of its own.
SCRIPTS = (
    "startup",
    "formats",
    "allennlp",
    "sentences",
    "study",
    "study_site",
    "study_page",
    "pairs",
    "intervene",
    "results",
    "server",
    "queues",
    "stored",
    "stalls",
    "wide",
    "fitting",
    "large",
)
NAMES = (*FEATURES, "slow-line", *SCRIPTS)
MEGABITS = 20


def slow_line(inputs: Path, site: Site) -> None:
    case = vectors.GERMAN.case(inputs, "converged")
    case.prepare()
    time_reading(case.command[1])
    seen, size = visit(case, site, MEGABITS), Path(case.command[1]).stat().st_size
    whole = size * 8 / (MEGABITS * 1e6)
    print(
        f"At {MEGABITS} Mbit/s the page sent {seen.sent_bytes / 1e6:.1f} of {size / 1e6:,.0f} MB, "
        f"and the chart was there after {seen.seconds:.1f} s. Sending all would take "
        f"{whole:.0f} s, {whole / seen.seconds:.1f} times as long."
    )


def run(name: str, given: argparse.Namespace, own_options: list[str]) -> None:
    if name in SCRIPTS:
        options = ["--inputs", given.inputs, *(["--once"] if given.once else []), *own_options]
        subprocess.run([sys.executable, "-m", f"benchmarks.{name}", *options], check=True)
        return
    with tempfile.TemporaryDirectory() as home, Site(home) as site:
        if name in FEATURES:
            cases = (case for case in FEATURES[name](given.inputs) if case.size in given.sizes)
            print_feature(cases, given.interfaces, given.without, site, given.once)
        else:
            slow_line(given.inputs, site)


def main() -> None:
    parser = benchmark_parser(__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(NAMES))
    parser.add_argument("--sizes", nargs="+", choices=SIZES, default=SIZES)
    parser.add_argument(
        "--interfaces", "--doors", nargs="+", choices=INTERFACES, default=INTERFACES
    )
    parser.add_argument(
        "--without", nargs="+", default=(), metavar="BASELINE", help="such as gensim"
    )
    given, own_options = parser.parse_known_args()
    if unknown := set(given.names) - set(NAMES):
        parser.error(f"there is no benchmark {unknown.pop()}")
    if own_options and (len(given.names) != 1 or given.names[0] not in SCRIPTS):
        parser.error(f"{own_options[0]} is no option of every benchmark. Name the one that has it")
    failed = []
    for name in given.names or NAMES:
        print(f"\n== {name}", flush=True)
        started = time.perf_counter()
        try:
            run(name, given, own_options)
        except Exception as error:  # the others may still have all that they need
            failed.append(f"{name} did not run to its end: {error}")
        print(f"{name} took {(time.perf_counter() - started) / 60:.1f} minutes.", flush=True)
    sys.exit("\n".join(failed) or 0)


if __name__ == "__main__":
    main()
