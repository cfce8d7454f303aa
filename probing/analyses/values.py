"""Probes of which only the score is wanted."""

from collections.abc import Sequence

from probing.arrays import Floats
from probing.metrics import value_on_test
from probing.probes.examples import EncodedTask
from probing.probes.trainer import Trainer


def probe_values(layers: Sequence[Floats], task: EncodedTask, trainer: Trainer) -> list[float]:
    """Fit a probe to each of the `layers`, and score it on the test split."""
    fitted = zip(trainer.fit_all(layers, task), layers, strict=True)
    return [value_on_test(probe, vectors, task) for probe, vectors in fitted]
