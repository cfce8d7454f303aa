"""A closer look at one probe: its classes, its errors, and a map of its test words."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from probing.arrays import Floats
from probing.metrics.accuracy import class_scores
from probing.pipeline.evaluate import covered_rows
from probing.probes.examples import EncodedTask
from probing.probes.linear import Probe, features_of, log_probabilities
from probing.schema import Details, Mistake
from probing.sources.base import Extraction
from probing_data.summary import CONTEXT_WORDS, example_of
from probing_data.task import quoted_row, word_of

ERRORS = 20
MAP_POINTS = 1000


def look_closer(probe: Probe, extraction: Extraction, layer: str, task: EncodedTask) -> Details:
    features = features_of(extraction.vectors[layer], task.test)
    covered = covered_rows(task, extraction.found_at(layer))
    # Unknown words may all share one vector, which would be one meaningless point.
    known = np.flatnonzero(covered)
    shown = known[:: len(known) // (MAP_POINTS + 1) + 1].tolist()
    targets = list(zip(*task.task.test.columns, strict=True))

    def quote(row: int) -> str:
        text = quoted_row(targets[row], " / ", CONTEXT_WORDS)
        return text if covered[row] else f"{text} (unknown)"

    words = {row: " / ".join(map(word_of, targets[row])) for row in shown}
    describe = _of_classes if task.has_classes else _of_numbers
    details = describe(layer, task, features, probe.logits(features), words, quote)
    return replace(details, example=example_of(task.task))


def _of_numbers(
    layer: str,
    task: EncodedTask,
    features: Floats,
    outputs: Floats,
    words: dict[int, str],
    quote: Callable[[int], str],
) -> Details:
    """The map has the true value across and the prediction upwards."""
    true, predicted = task.test.labels.tolist(), outputs[0].tolist()
    worst = np.argsort(-np.abs(outputs[0] - task.test.labels), kind="stable")[:ERRORS]
    return Details(
        layer,
        labels=(),
        confusion=(),
        classes=(),
        errors=tuple(
            Mistake(quote(row), f"{true[row]:.6g}", f"{predicted[row]:.6g}", None)
            for row in worst.tolist()
        ),
        map=tuple((true[row], predicted[row], 0, word) for row, word in words.items()),
    )


def _of_classes(
    layer: str,
    task: EncodedTask,
    features: Floats,
    logits: Floats,
    words: dict[int, str],
    quote: Callable[[int], str],
) -> Details:
    shown = list(words)
    predictions, confidence = logits.argmax(axis=0), np.exp(log_probabilities(logits).max(axis=0))
    labels, gold = task.gold
    wrong = np.flatnonzero(predictions != gold)
    surest = wrong[np.argsort(-confidence[wrong], kind="stable")[:ERRORS]]
    places = _places(logits[:, shown].T, features[shown]) if len(shown) > 1 else []
    cells = Counter(zip(gold.tolist(), predictions.tolist(), strict=True))
    return Details(
        layer,
        tuple(labels),
        confusion=tuple((*cell, rows) for cell, rows in sorted(cells.items())),
        classes=tuple(class_scores(labels, gold, predictions)),
        errors=tuple(
            Mistake(
                quote(row),
                labels[gold[row]],
                labels[predictions[row]],
                float(confidence[row]),
            )
            for row in surest
        ),
        map=tuple(
            (x, y, int(gold[row]), words[row]) for (x, y), row in zip(places, shown, strict=False)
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
