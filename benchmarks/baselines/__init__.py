"""What a researcher would write without Linspector. Each runs as a process of its own."""

import sys
from pathlib import Path

from benchmarks.measure import Command

SHARED = Path(__file__).parents[3] / "shared"
# scikit-learn is over twice as quick on one BLAS thread as on all, so an expert would set this.
TUNED = ("env", "OPENBLAS_NUM_THREADS=1")


def baseline(module: str, *arguments: str | Path) -> Command:
    return (*TUNED, sys.executable, "-m", f"benchmarks.baselines.{module}", *arguments)


def shared_baseline(reader: str, model: str | Path, *options: str) -> dict[str, Command]:
    """Return the command of the script that comes with the real data, if it is there.

    `reader`, `model` and `options` are that script's arguments.
    """
    tool = SHARED / "tools/peer"
    command = (sys.executable, tool, reader, model, *options)
    return {f"`peer {reader}`": command} if tool.exists() else {}
