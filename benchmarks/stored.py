"""What stored work saves, and what it costs a first run: `python -m benchmarks.stored [MODEL]`."""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.arguments import benchmark_parser
from benchmarks.features.transformer import download
from benchmarks.features.vectors import SMALL, SUITE
from benchmarks.measure import LINSPECTOR, apart, median, print_timings, time_process

MBERT = "google-bert/bert-base-multilingual-cased"
KILLED_AT = 0.9


def compare(title: str, arguments: list[str | Path], folder: Path, repeats: int) -> None:
    def command(name: str, *more: str) -> list[str | Path]:
        return [*LINSPECTOR, "probe", *arguments, "--json", folder / f"{name}.json", *more]

    pairs = [
        (time_process(command("first")), time_process(command("fresh", "--no-cache")))
        for _ in range(repeats - 1)
    ]
    store, broken = folder / "store", folder / "store of the killed run"
    pairs.append(
        (time_process(command("first"), store), time_process(command("fresh", "--no-cache")))
    )
    first, fresh = map(median, zip(*pairs, strict=True))
    timings = {
        "first run": first,
        "with --no-cache": fresh,
        "identical run": time_process(command("identical"), store),
        "another seed": time_process(command("second", "--seed", "1"), store),
    }
    was_killed = kill(command("killed"), broken, KILLED_AT * first.seconds)
    label = f"after a kill at {KILLED_AT:.0%}" if was_killed else "(it ended before the kill)"
    timings[label] = time_process(command("resumed"), broken)
    print_timings(title, timings)
    reports = [
        (folder / f"{name}.json").read_text() for name in ("fresh", "first", "identical", "resumed")
    ]
    if len(set(reports)) > 1:
        sys.exit("The reports differ.")
    print(f"All four reports are equal, with {len(json.loads(reports[0])['scores'])} scores.")


def kill(command: list[str | Path], store: Path, seconds: float) -> bool:
    environment = {**os.environ, "LINSPECTOR_CACHE_DIR": str(store)}
    unseen = subprocess.DEVNULL
    with subprocess.Popen(command, env=environment, stdout=unseen, stderr=unseen) as process:
        time.sleep(seconds)
        process.kill()
    return process.returncode != 0


def main() -> None:
    parser = benchmark_parser(__doc__)
    parser.add_argument("model", nargs="?", default=MBERT, help="a Hub name, or none")
    parser.add_argument("--tasks", default="case,number")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        case = SMALL.case(given.inputs, "converged")
        case.prepare()
        repeats = 1 if given.once else 5
        compare("static vectors, de, all tasks", list(case.command[1:]), Path(scratch), repeats)
    if given.model != "none":
        apart(download, given.model, "tr", SUITE, given.tasks)
        arguments = [given.model, "-l", "tr", "--suite", SUITE, "--tasks", given.tasks]
        with tempfile.TemporaryDirectory() as scratch:
            compare(f"{given.model}, tr {given.tasks}", arguments, Path(scratch), 1)


if __name__ == "__main__":
    main()
