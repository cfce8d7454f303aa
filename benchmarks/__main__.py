"""Every benchmark, or those that are named: `python -m benchmarks [NAME…]`."""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.case import SIZES
from benchmarks.features import building, textcnn, transformer, vectors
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


def run(name: str, inputs: Path, given: argparse.Namespace) -> None:
    if name in SCRIPTS:
        subprocess.run([sys.executable, "-m", f"benchmarks.{name}"], check=True)
        return
    with tempfile.TemporaryDirectory() as home, Site(home) as site:
        if name in FEATURES:
            cases = (case for case in FEATURES[name](inputs) if case.size in given.sizes)
            print_feature(cases, given.interfaces, given.without, site)
        else:
            slow_line(inputs, site)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(NAMES))
    parser.add_argument("--sizes", nargs="+", choices=SIZES, default=SIZES)
    parser.add_argument(
        "--interfaces", "--doors", nargs="+", choices=INTERFACES, default=INTERFACES
    )
    parser.add_argument(
        "--without", nargs="+", default=(), metavar="BASELINE", help="such as gensim"
    )
    parser.add_argument("--inputs", type=Path, help="a folder that keeps them for the next time")
    given, failed = parser.parse_args(), []
    if unknown := set(given.names) - set(NAMES):
        parser.error(f"there is no benchmark {unknown.pop()}")
    with tempfile.TemporaryDirectory() as scratch:
        (inputs := Path(given.inputs or scratch).absolute()).mkdir(exist_ok=True)
        for name in given.names or NAMES:
            print(f"\n== {name}", flush=True)
            try:
                run(name, inputs, given)
            except Exception as error:  # the others may still have all that they need
                failed.append(f"{name} did not run to its end: {error}")
    sys.exit("\n".join(failed) or 0)


if __name__ == "__main__":
    main()
