"""Timing whole processes, and printing them beside each other."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from multiprocessing import get_context
from pathlib import Path
from typing import Any

from linspector_cli.terminal import print_table

Command = Sequence[str | Path]
LINSPECTOR = (sys.executable, "-m", "linspector_cli")
OUT = "<a new path>"


@dataclass(frozen=True)
class Timing:
    seconds: float
    cpu_seconds: float = 0
    peak_mb: float = 0


def time_process(command: Command, store: Path | None = None) -> Timing:
    """Run `command`, in which `OUT` stands for a new path, and measure it.

    It finds no stored work, unless it is given a `store`.
    """
    with tempfile.TemporaryFile() as errors, tempfile.TemporaryDirectory() as scratch:
        command = [Path(scratch, "out") if word == OUT else word for word in command]
        environment = {**os.environ, "LINSPECTOR_CACHE_DIR": str(store or Path(scratch, "store"))}
        started = time.perf_counter()
        process = subprocess.Popen(command, stdout=errors, stderr=errors, env=environment)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - started
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode:
            errors.seek(0)
            raise RuntimeError(f"{command} failed:\n{errors.read().decode()[-2000:]}")
    unit = 1 if sys.platform == "darwin" else 1024
    return Timing(seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * unit / 1e6)


def apart(function: Callable[..., Any], *arguments: Any) -> Any:
    """Call `function` with `arguments` in another process.

    A child's peak memory starts at its parent's, so this process must stay small.
    """
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def median(timings: Sequence[Timing]) -> Timing:
    middle = statistics.median_low(timing.seconds for timing in timings)
    return next(timing for timing in timings if timing.seconds == middle)


def print_timings(title: str, timings: Mapping[str, Timing]) -> None:
    """Print `timings` under `title`, each with its ratio to the first, which is ours."""
    ours = next(iter(timings.values()))
    rows = [
        (
            name,
            f"{timing.seconds:.2f}",
            f"{timing.cpu_seconds:.1f}",
            f"{timing.peak_mb:.0f}",
            f"{timing.seconds / ours.seconds:.2f}",
        )
        for name, timing in timings.items()
    ]
    print()
    print_table((title, "wall s", "CPU s", "peak MB", "× ours"), rows, text_columns=1)
