"""Fitting probes by a protocol, on all cores."""

import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass
from typing import TypeVar

import numpy as np
from threadpoolctl import threadpool_limits

from probing.arrays import Floats
from probing.probes import converged, paper, ridge
from probing.probes.examples import EncodedTask
from probing.probes.linear import Probe
from probing.probes.memory import fit_bytes, room_for
from probing.spec import Protocol

MAX_THREADS = 8  # each holds a task's features, and beyond this they wait for the interpreter
Item = TypeVar("Item")
Result = TypeVar("Result")


@dataclass(frozen=True)
class Trainer:
    protocol: Protocol
    seed: int

    def fit(self, vectors: Floats, task: EncodedTask) -> Probe:
        """The protocol is for classes. Numbers always get ridge regression."""
        for_classes = {"converged": converged.fit, "paper": paper.fit}[self.protocol]
        fit = for_classes if task.has_classes else ridge.fit
        width = vectors.shape[1]
        with room_for(fit_bytes(task, width), task, f"vectors of {width:,} dimensions"):
            return fit(vectors, task, self.seed)

    def each(self, work: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
        """The result of `work` for each item, as soon as it is known."""
        # `paper` takes steps so small that threads would only fight over the interpreter.
        pool = ThreadPoolExecutor(1 if self.protocol == "paper" else min(_cores(), MAX_THREADS))
        # One BLAS thread a probe is quicker, and makes scores independent of the number of cores.
        with threadpool_limits(1):
            try:
                for future in as_completed([pool.submit(work, item) for item in items]):
                    yield future.result()
            finally:
                pool.shutdown(wait=False, cancel_futures=True)  # so that Ctrl-C waits for no fit


def is_constant(vectors: Floats, task: EncodedTask) -> bool:
    """Whether a layer gives every training target the same vector, up to rounding."""
    targets = task.train.targets.ravel()
    first = vectors[targets[0]]
    tolerance = 1e-6 * np.abs(first).max()
    return all(
        np.abs(vectors[targets[start : start + 256]] - first).max() <= tolerance
        for start in range(0, len(targets), 256)
    )


def cost(task: EncodedTask) -> int:
    return task.train.targets.size * max(len(task.classes), 1)


def _cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1
