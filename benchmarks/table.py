"""A feature's table: each case through each door, beside its peers and its floor."""

from collections.abc import Iterable, Sequence

from benchmarks.case import Case
from benchmarks.doors import DOORS
from benchmarks.measure import Timing, repeated, time_process
from linspector_cli.terminal import print_table
from tests.site import Site


def print_feature(cases: Iterable[Case], doors: Sequence[str], site: Site) -> None:
    """In seconds. A peer's ratio is to the command."""
    doors = [door for door in DOORS if door in (*doors, "command")]
    header = ("size", "input", *doors, "peak MB", "floor", "peers")
    print_table(header, [_row(case, doors, site) for case in cases], text_columns=2)


def _row(case: Case, doors: Sequence[str], site: Site) -> tuple[str, ...]:
    case.prepare()
    floor = f"{repeated(lambda: Timing(case.floor())).seconds:.2f}" if case.floor else ""
    ours = {door: repeated(DOORS[door], case, site) for door in doors}
    peers = {name: repeated(time_process, command).seconds for name, command in case.peers.items()}
    command = ours["command"]
    return (
        case.size,
        case.name,
        *(f"{timing.seconds:.2f}" for timing in ours.values()),
        f"{command.peak_mb:.0f}",
        floor,
        ", ".join(f"{name} {s:.1f} ({s / command.seconds:.1f}×)" for name, s in peers.items()),
    )
