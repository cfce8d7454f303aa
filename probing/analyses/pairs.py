"""|a − b| and a ⊙ b beside a and b, because a linear probe cannot compare two halves."""

import numpy as np

from probing.arrays import Floats
from probing.metrics import value_on_test
from probing.probes.examples import EncodedTask
from probing.probes.trainer import Trainer
from probing.schema import Score


def measure(score: Score, vectors: Floats, task: EncodedTask, trainer: Trainer) -> Score:
    if task.task.input_type.spans != 2:
        return score
    a, b = vectors[np.hstack([split.targets for split in task.splits])]
    features = np.vstack([a, b, np.abs(a - b), a * b])
    widened = task.over_rows(columns=4)
    return score.with_figures(
        pair_value=value_on_test(trainer.fit(features, widened), features, widened)
    )
