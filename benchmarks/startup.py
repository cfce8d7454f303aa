"""How long the command takes to answer when it has nothing to compute."""

import sys

from benchmarks.measure import LINSPECTOR, median, print_timings, time_process

COMMANDS = {
    "linspector --help": [*LINSPECTOR, "--help"],
    "linspector tasks list": [*LINSPECTOR, "tasks", "list"],
    "lower bound: starting Python": [sys.executable, "-c", ""],
}

if __name__ == "__main__":
    timings = {name: [time_process(each) for _ in range(9)] for name, each in COMMANDS.items()}
    print_timings("start-up", {name: median(runs) for name, runs in timings.items()})
