"""Fitting probes by a protocol: one on each core, or a batch of layers at a time on a GPU."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import suppress
from dataclasses import dataclass, replace
from math import ceil
from typing import TypeVar

import numpy as np
from threadpoolctl import threadpool_limits

from probing.arrays import Floats
from probing.probes import converged, paper
from probing.probes.devices import device_failures, free_bytes, ready_for_fits
from probing.probes.examples import EncodedTask
from probing.probes.linear import Probe
from probing.probes.memory import SHARED, fit_bytes, room_for
from probing.spec import Protocol
from probing_data import memory
from probing_data.cores import cores

GPU_THREADS = 4  # some fetch vectors and score probes while another keeps the card busy
GPU_SHARE = 0.5  # of its free memory, for the batches of all threads
Item = TypeVar("Item")
Result = TypeVar("Result")


@dataclass(frozen=True)
class Trainer:
    protocol: Protocol
    seed: int
    device: str | None = None  # for torch; None is NumPy

    def on(self, device: str | None) -> "Trainer":
        """The steps of `paper` are too small for a GPU."""
        return replace(self, device=None if self.protocol == "paper" else device)

    def fit(self, vectors: Floats, task: EncodedTask) -> Probe:
        return self.fit_all([vectors], task)[0]

    def fit_all(self, layers: Sequence[Floats], task: EncodedTask) -> list[Probe]:
        """A probe for each of the `layers`, which are equally wide.

        The protocol is for classes. Numbers always get ridge regression.
        """
        if self.device is None:
            return [self._fit_on_cpu(vectors, task) for vectors in layers]
        with suppress(*device_failures()):
            return converged.fit(layers, task, self.device)
        if len(layers) == 1:
            return self.on(None).fit_all(layers, task)
        half = len(layers) // 2
        return self.fit_all(layers[:half], task) + self.fit_all(layers[half:], task)

    def batches(self, widths: Mapping[str, int], task: EncodedTask) -> list[list[str]]:
        """The layers, which have these `widths`, in groups that are best fitted together."""
        if self.device is None:
            return [[layer] for layer in widths]
        room = min(GPU_SHARE * free_bytes(self.device), SHARED * memory.limit()) / GPU_THREADS
        by_width = defaultdict(list)
        for layer, width in widths.items():
            by_width[width].append(layer)
        batches = []
        for width, layers in by_width.items():
            count = ceil(len(layers) / max(room // fit_bytes(task, width), 1))
            batches += [batch.tolist() for batch in np.array_split(layers, count)]
        return batches

    def each(self, work: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
        """The result of `work` for each item, as soon as it is known."""
        # `paper` takes steps so small that threads would only fight over the interpreter.
        threads = 1 if self.protocol == "paper" else GPU_THREADS if self.device else cores()
        pool = ThreadPoolExecutor(threads)
        # One BLAS thread a probe is quicker, and makes scores independent of the number of cores.
        with threadpool_limits(1), ready_for_fits(self.device):
            try:
                for future in as_completed([pool.submit(work, item) for item in items]):
                    yield future.result()
            finally:
                pool.shutdown(wait=False, cancel_futures=True)  # so that Ctrl-C waits for no fit

    def _fit_on_cpu(self, vectors: Floats, task: EncodedTask) -> Probe:
        width = vectors.shape[1]
        with room_for(fit_bytes(task, width), task, f"vectors of {width:,} dimensions"):
            if self.protocol == "paper" and task.has_classes:
                return paper.fit(vectors, task, self.seed)
            return converged.fit([vectors], task)[0]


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
