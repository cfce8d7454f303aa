"""A closer look at one probe: its classes, its errors, and a map of its test words."""

from collections import Counter

import numpy as np

from probing.arrays import Floats
from probing.metrics.accuracy import class_scores
from probing.pipeline.evaluate import covered_rows
from probing.probes.examples import EncodedTask
from probing.probes.linear import Probe, features_of, log_probabilities
from probing.schema import Details, Mistake
from probing.sources.base import Extraction
from probing_data.task import quoted, word_of

ERRORS = 20
MAP_POINTS = 1000
CONTEXT_WORDS = 6


def look_closer(probe: Probe, extraction: Extraction, layer: str, task: EncodedTask) -> Details:
    features = features_of(extraction.vectors[layer], task.test)
    logits = probe.logits(features)
    predictions, confidence = logits.argmax(axis=0), np.exp(log_probabilities(logits).max(axis=0))
    labels, gold = task.gold
    targets = list(zip(*task.task.test.columns, strict=True))
    wrong = np.flatnonzero(predictions != gold)
    surest = wrong[np.argsort(-confidence[wrong], kind="stable")[:ERRORS]]
    # Unknown words may all share one vector, which would be one meaningless point.
    known = np.flatnonzero(covered := covered_rows(task, extraction.found_at(layer)))
    shown = known[:: len(known) // (MAP_POINTS + 1) + 1]
    places = _places(logits[:, shown].T, features[shown]) if len(shown) > 1 else []
    cells = Counter(zip(gold.tolist(), predictions.tolist(), strict=True))
    return Details(
        layer,
        tuple(labels),
        confusion=tuple((*cell, rows) for cell, rows in sorted(cells.items())),
        classes=tuple(class_scores(labels, gold, predictions)),
        errors=tuple(
            Mistake(
                " / ".join(quoted(each, CONTEXT_WORDS) for each in targets[row])
                + ("" if covered[row] else " (unknown)"),
                labels[gold[row]],
                labels[predictions[row]],
                float(confidence[row]),
            )
            for row in surest
        ),
        map=tuple(
            (x, y, label, " / ".join(map(word_of, targets[row])))
            for (x, y), label, row in zip(
                places, gold[shown].tolist(), shown.tolist(), strict=False
            )
        ),
    )


def _places(logits: Floats, features: Floats) -> list[list[float]]:
    """The two main directions of the logits. Two classes span one, so the features add one."""
    logits = logits - logits.mean(axis=1, keepdims=True)
    left, _, _ = np.linalg.svd(logits - logits.mean(axis=0), full_matrices=False)
    axes = left[:, [0, min(1, left.shape[1] - 1)]].astype(np.float64)
    if logits.shape[1] < 3:
        centred = features / (np.abs(features).max() or 1)
        centred -= centred.mean(axis=0)
        axis = centred[:, centred.std(axis=0).argmax()]
        for _ in range(8):  # power iteration, kept apart from the first axis
            axis = centred @ (axis @ centred)
            axis -= left[:, 0] * (left[:, 0] @ axis)
            axis /= np.linalg.norm(axis) or 1
        axes[:, 1] = axis
    places: list[list[float]] = (axes * len(axes) ** 0.5).round(2).tolist()
    return places
