"""A feature's table: each case through each door, beside its peers and its floor."""

import sys
from collections.abc import Iterable, Sequence
from functools import partial
from pathlib import Path

from benchmarks.case import Case
from benchmarks.doors import DOORS
from benchmarks.floors import reading
from benchmarks.measure import Timing, median, time_process
from linspector_cli.terminal import print_table
from tests.site import Site

ROUNDS = 3
QUICK_SECONDS = 15  # a longer run takes part in the first round only


def print_feature(
    cases: Iterable[Case], doors: Sequence[str], without: Sequence[str], site: Site
) -> None:
    """In seconds. A peer's ratio is to the command."""
    doors = [door for door in DOORS if door in (*doors, "command")]
    header = ("size", "input", *doors, "peak MB", "floor", "peers")
    print_table(header, [_row(case, doors, without, site) for case in cases], text_columns=2)


def _row(case: Case, doors: Sequence[str], without: Sequence[str], site: Site) -> tuple[str, ...]:
    print(f"Timing {case.name}", file=sys.stderr, flush=True)
    case.prepare()
    peers = [name for name in case.peers if not any(word in name for word in without)]
    runs = {door: partial(DOORS[door], case, site) for door in doors}
    runs |= {name: partial(time_process, case.peers[name]) for name in peers}
    if floor := case.floor:
        runs["floor"] = lambda: Timing(floor())
    timings: dict[str, list[Timing]] = {name: [] for name in runs}
    for _ in range(ROUNDS):  # in turns, so that a busy minute slows all alike
        for name, run in runs.items():
            if not timings[name] or timings[name][0].seconds < QUICK_SECONDS:
                _into_page_cache(case)
                timings[name].append(run())
    seconds = {name: median(each).seconds for name, each in timings.items()}
    ratios = (f"{n} {seconds[n]:.1f} ({seconds[n] / seconds['command']:.1f}×)" for n in peers)
    return (
        case.size,
        case.name,
        *(f"{seconds[door]:.2f}" for door in doors),
        f"{median(timings['command']).peak_mb:.0f}",
        f"{seconds['floor']:.2f}" if floor else "",
        ", ".join(ratios),
    )


def _into_page_cache(case: Case) -> None:
    for argument in case.command:
        if isinstance(argument, Path):
            reading(argument)
