"""Refusing a run that cannot fit into memory, before any vector is read."""

from collections.abc import Sequence

from probing.baselines.of_task import TaskBaselines
from probing.probes.examples import EncodedTask
from probing.probes.memory import SMALL, check_memory, fit_bytes
from probing.sources.base import Source


def check_fits(tasks: Sequence[EncodedTask], model: Source, layers: Sequence[str]) -> None:
    """Large fits run one at a time, so each task only needs room for its own largest."""
    width = max((layer.width for layer in model.layers if layer.name in layers), default=0)
    for task in tasks:
        if (needed := fit_bytes(task, width)) > SMALL:
            needed = max(needed, TaskBaselines(task).bytes_at(width))
            check_memory(needed, task, f"vectors of {width:,} dimensions")
