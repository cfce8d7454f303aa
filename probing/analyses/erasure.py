"""Removing one task's concept with LEACE (Belrose et al., 2023), and probing every task again."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from probing.arrays import Floats
from probing.metrics import value_on_test
from probing.probes.examples import EncodedTask
from probing.probes.fitted import Eraser
from probing.probes.trainer import Trainer
from probing.schema import Erasure
from probing.sources.base import Extraction
from probing_data.progress import Progress

NEGLIGIBLE = 1e-10  # of a variance
Erased = tuple[dict[str, Eraser], list[Erasure]]


def erasure_map(
    extraction: Extraction,
    best: Sequence[tuple[str, EncodedTask]],
    trainer: Trainer,
    progress: Progress,
    remember: Callable[[str, list[EncodedTask], Callable[[], Erased]], Erased],
) -> tuple[tuple[Erasure, ...], dict[str, Eraser]]:
    """Erase each task's concept from `extraction`, and probe every task again with `trainer`.

    `best` pairs each task with the layer at which it is probed. `progress` counts the probes.
    `remember` gives the stored outcome for a layer and some tasks, or else computes it.
    """
    own_layers, erasers = {(layer, task.task.id) for layer, task in best}, dict[str, Eraser]()

    def erase(layer: str, erased: EncodedTask, probed: list[EncodedTask]) -> Erased:
        vectors = extraction.vectors[layer]
        projection, kept = eraser(vectors, erased), {}
        if (layer, erased.task.id) in own_layers:
            mean = vectors[erased.train.targets.ravel()].mean(axis=0)
            kept[erased.task.id] = Eraser(projection, mean, layer)
        return kept, [
            Erasure(erased.task.id, task.task.id, _after(projection, vectors, task, trainer))
            for task in probed
        ]

    def work(item: tuple[str, EncodedTask]) -> Erased:
        layer, erased = item
        probed = [task for its_layer, task in best if its_layer == layer]
        return remember(layer, [erased, *probed], lambda: erase(layer, erased, probed))

    items = [(layer, erased) for layer in dict(best) for _, erased in best]
    cells: list[Erasure] = []
    for kept, done in trainer.each(work, items):
        erasers |= kept
        cells += done
        progress(f"Erasing: {len(cells)} of {len(best) ** 2} probes", len(cells) / len(best) ** 2)
    return tuple(sorted(cells, key=lambda cell: (cell.erased, cell.task))), erasers


def eraser(vectors: Floats, task: EncodedTask) -> Floats:
    """The least change that makes the training rows uncorrelated with their labels, as a matrix.

    For a pair it does so in both places. LEACE's shift is left out: a probe has a bias anyway.
    """
    columns = vectors[task.train.targets].astype(np.float64)
    columns -= columns.mean(axis=1, keepdims=True)
    spread = columns.std(axis=(0, 1))
    spread[spread == 0] = 1
    columns /= spread  # the result is the same, but small features are not lost to rounding
    rows = columns.reshape(-1, len(spread))
    covariance = rows.T @ rows / len(rows)
    variances, directions = np.linalg.eigh(covariance)
    kept = variances > NEGLIGIBLE * variances[-1]
    roots, directions = np.sqrt(variances[kept]), directions[:, kept]
    concept = task.perfect_outputs.T
    if not task.has_classes:  # so that the numbers' unit and origin play no part
        concept = (concept - concept.mean()) / concept.std()
    cross = np.hstack([column.T @ concept for column in columns]) / len(rows)
    basis, sizes, _ = np.linalg.svd((directions / roots).T @ cross, full_matrices=False)
    basis = basis[:, sizes**2 > NEGLIGIBLE]
    projection = np.eye(len(spread)) - directions / roots @ basis @ (directions * roots @ basis).T
    # What rounding leaves of a wholly erased feature would be standardised into view again.
    projection[:, ((covariance @ projection) * projection).sum(axis=0) < NEGLIGIBLE] = 0
    return np.asarray(projection * spread / spread[:, None], np.float32)


def _after(projection: Floats, vectors: Floats, task: EncodedTask, trainer: Trainer) -> float:
    used = np.unique(np.hstack([split.targets for split in task.splits]))
    splits = (replace(each, targets=np.searchsorted(used, each.targets)) for each in task.splits)
    compact = EncodedTask(task.task, task.classes, *splits)
    erased = vectors[used] @ projection
    return value_on_test(trainer.fit(erased, compact), erased, compact)
