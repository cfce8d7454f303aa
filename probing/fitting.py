"""Fitting one probe for each layer and task, on all cores."""

import os
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed

import numpy as np
from threadpoolctl import threadpool_limits

from probing.arrays import Floats
from probing.examples import NumberedTask
from probing.options import Protocol
from probing.probes import converged, paper
from probing.report import Score
from probing.scoring import score_probe
from probing.sources.base import Extraction

MAX_THREADS = 8  # each holds a task's features, and beyond this they wait for the interpreter


def fit_probes(
    extraction: Extraction,
    pairs: Sequence[tuple[str, NumberedTask]],
    *,
    checkpoint: str,
    protocol: Protocol,
    seed: int,
) -> Iterator[Score]:
    """The score of each pair of layer and task, as soon as it is known."""
    fit = {"converged": converged.fit, "paper": paper.fit}[protocol]

    def work(layer: str, task: NumberedTask) -> Score:
        vectors = extraction.vectors[layer]
        probe = fit(vectors, task, seed)
        return score_probe(
            probe, vectors, extraction.found, task, layer=layer, checkpoint=checkpoint, seed=seed
        )

    # `paper` takes steps so small that threads would only fight over the interpreter.
    pool = ThreadPoolExecutor(1 if protocol == "paper" else min(_cores(), MAX_THREADS))
    # One BLAS thread a probe is quicker, and makes scores independent of the number of cores.
    with threadpool_limits(1):
        try:
            longest_first = sorted(pairs, key=lambda pair: -_cost(pair[1]))
            for future in as_completed([pool.submit(work, *pair) for pair in longest_first]):
                yield future.result()
        finally:
            pool.shutdown(cancel_futures=True)


def is_constant(vectors: Floats, task: NumberedTask) -> bool:
    """Whether a layer gives every training target the same vector, up to rounding."""
    targets = task.train.targets.ravel()
    first = vectors[targets[0]]
    tolerance = 1e-6 * np.abs(first).max()
    return all(
        np.abs(vectors[targets[start : start + 256]] - first).max() <= tolerance
        for start in range(0, len(targets), 256)
    )


def _cost(task: NumberedTask) -> int:
    return task.train.targets.size * len(task.classes)


def _cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1
