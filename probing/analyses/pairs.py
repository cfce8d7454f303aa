"""|a − b| and a ⊙ b beside a and b, because a linear probe cannot compare two halves."""

from dataclasses import replace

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
    ends = np.cumsum([len(split) for split in task.splits])
    columns = np.split(np.arange(len(features)).reshape(4, -1), ends[:-1], axis=1)
    splits = (replace(old, targets=new) for old, new in zip(task.splits, columns, strict=True))
    widened = EncodedTask(task.task, task.classes, *splits)
    return score.with_figures(
        pair_value=value_on_test(trainer.fit(features, widened), features, widened)
    )
