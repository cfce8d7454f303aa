"""Removing one task's concept, and probing every task again."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from probing.analyses.leace import Leace, fit_leace
from probing.analyses.values import probe_values
from probing.arrays import Floats
from probing.probes.examples import EncodedTask
from probing.probes.fitted import Eraser
from probing.probes.trainer import Trainer
from probing.schema import Erasure
from probing.sources.base import Extraction
from probing_data.progress import Progress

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
        leace, kept = fit_leace(vectors, erased, trainer.device), {}
        if (layer, erased.task.id) in own_layers:
            kept[erased.task.id] = Eraser(leace.projection(), leace.mean, layer)
        return kept, [
            Erasure(erased.task.id, task.task.id, _after(leace, vectors, task, trainer))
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


def _after(leace: Leace, vectors: Floats, task: EncodedTask, trainer: Trainer) -> float:
    used = np.unique(np.hstack([split.targets for split in task.splits]))
    splits = (replace(each, targets=np.searchsorted(used, each.targets)) for each in task.splits)
    compact = EncodedTask(task.task, task.classes, *splits)
    return probe_values([leace.erased(vectors[used])], compact, trainer)[0]
