"""|a − b| and a ⊙ b beside a and b, because a linear probe cannot compare two halves."""

from collections.abc import Sequence

import numpy as np

from probing.analyses.values import probe_values
from probing.arrays import Floats
from probing.probes.examples import EncodedTask
from probing.probes.trainer import Trainer
from probing.schema import Score


def measure(
    scores: list[Score], layers: Sequence[Floats], task: EncodedTask, trainer: Trainer
) -> list[Score]:
    if task.task.input_type.spans != 2:
        return scores
    targets, widened = (
        np.hstack([split.targets for split in task.splits]),
        task.over_rows(columns=4),
    )

    def value(vectors: Floats) -> float:
        """One layer at a time, since its features are a copy."""
        a, b = vectors[targets]
        return probe_values([np.vstack([a, b, np.abs(a - b), a * b])], widened, trainer)[0]

    return [
        score.with_figures(pair_value=value(vectors))
        for score, vectors in zip(scores, layers, strict=True)
    ]
