"""How long the command takes to answer when it has nothing to compute."""

import sys

from benchmarks.arguments import benchmark_parser
from benchmarks.measure import LINSPECTOR, median, print_timings, time_process

COMMANDS = {
    "linspector --help": [*LINSPECTOR, "--help"],
    "linspector tasks list": [*LINSPECTOR, "tasks", "list"],
    "lower bound: starting Python": [sys.executable, "-c", ""],
}

if __name__ == "__main__":
    runs = range(1 if benchmark_parser(__doc__).parse_args().once else 9)
    timings = {name: [time_process(each) for _ in runs] for name, each in COMMANDS.items()}
    print_timings("start-up", {name: median(each) for name, each in timings.items()})
