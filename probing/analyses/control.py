"""Control tasks and selectivity (Hewitt and Liang, 2019)."""

from collections.abc import Sequence
from dataclasses import replace

from probing.analyses.values import probe_values
from probing.arrays import Floats
from probing.probes.examples import EncodedTask, encode_tasks, words_of
from probing.probes.trainer import Trainer
from probing.schema import Score
from probing_data.chance import lot
from probing_data.task import InputType, Split, word_of


def measure(
    scores: list[Score], layers: Sequence[Floats], task: EncodedTask, trainer: Trainer
) -> list[Score]:
    if not (task.task.in_context or task.task.input_type.spans == 2):
        return scores
    values = probe_values(layers, control_task(task, trainer.seed), trainer)
    return [
        score.with_figures(control_value=value, selectivity=score.value - value)
        for score, value in zip(scores, values, strict=True)
    ]


def control_task(task: EncodedTask, seed: int) -> EncodedTask:
    """Return `task` with a label for each word, drawn by `seed` from the training labels.

    A word keeps its label wherever it occurs. A pair takes that of its first word.
    """
    pool = task.task.train.labels

    def relabel(split: Split) -> Split:
        words = words_of(split, task.task)[0]
        drawn = [pool[int(lot(f"control {word_of(word)}", seed) * len(pool))] for word in words]
        return Split((words,), drawn)

    train, dev, test = map(relabel, task.task.splits)
    _, (control,) = encode_tasks(
        [replace(task.task, train=train, dev=dev, test=test, input_type=InputType.WORD)]
    )
    splits = zip(task.splits, control.splits, strict=True)
    relabelled = (replace(real, labels=drawn.labels) for real, drawn in splits)
    return EncodedTask(control.task, control.classes, *relabelled)
