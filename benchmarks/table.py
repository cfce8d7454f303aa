"""A feature's table: each case through each interface, beside its baselines and its lower bound."""

import sys
from collections.abc import Iterable, Sequence
from functools import partial
from pathlib import Path

from benchmarks.case import Case
from benchmarks.interfaces import INTERFACES
from benchmarks.lower_bounds import time_reading
from benchmarks.measure import Timing, median, time_process
from linspector_cli.terminal import print_table
from tests.site import Site

ROUNDS = 3
QUICK_SECONDS = 15  # a longer run takes part in the first round only


def print_feature(
    cases: Iterable[Case], interfaces: Sequence[str], without: Sequence[str], site: Site, once: bool
) -> None:
    """Time each of `cases` through `interfaces` on `site`, and print the seconds.

    A baseline whose name holds a word in `without` is left out. Its ratio is to the command, or
    to the library where there is no command.
    """
    cases = list(cases)
    asked = {*interfaces, *map(_reference, cases)}
    interfaces = [interface for interface in INTERFACES if interface in asked]
    header = ("size", "input", *interfaces, "peak MB", "lower bound", "baselines")
    rows = [_row(case, interfaces, without, site, 1 if once else ROUNDS) for case in cases]
    print_table(header, rows, text_columns=2)


def _row(
    case: Case, interfaces: Sequence[str], without: Sequence[str], site: Site, rounds: int
) -> tuple[str, ...]:
    print(f"Timing {case.name}", file=sys.stderr, flush=True)
    case.prepare()
    baselines = [name for name in case.baselines if not any(word in name for word in without)]
    ours, timed = _reference(case), [each for each in case.interfaces if each in interfaces]
    runs = {interface: partial(INTERFACES[interface], case, site) for interface in timed}
    runs |= {name: partial(time_process, case.baselines[name]) for name in baselines}
    if lower_bound := case.lower_bound:
        runs["lower_bound"] = lambda: Timing(lower_bound())
    timings: dict[str, list[Timing]] = {name: [] for name in runs}
    for _ in range(rounds):  # in turns, so that a busy minute slows all alike
        for name, run in runs.items():
            if not timings[name] or timings[name][0].seconds < QUICK_SECONDS:
                _into_page_cache(case)
                timings[name].append(run())
    seconds = {name: median(each).seconds for name, each in timings.items()}
    ratios = (f"{n} {seconds[n]:.2f} ({seconds[n] / seconds[ours]:.2f}×)" for n in baselines)
    return (
        case.size,
        case.name,
        *(f"{seconds[interface]:.2f}" if interface in timed else "–" for interface in interfaces),
        f"{median(timings[ours]).peak_mb:.0f}",
        f"{seconds['lower_bound']:.2f}" if lower_bound else "",
        ", ".join(ratios),
    )


def _reference(case: Case) -> str:
    return "command" if case.command else "library"


def _into_page_cache(case: Case) -> None:
    for argument in case.command:
        if isinstance(argument, Path):
            time_reading(argument)
