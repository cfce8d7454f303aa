"""Reading the cue's class from each layer, with the probe of `linspector probe`."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from probing.arrays import Flags, Floats, Indices
from probing.probes.examples import encode_tasks
from probing.probes.trainer import Trainer
from probing_data.minimal_pairs.pair import Cue
from probing_data.task import OWN, InputType, Split, Task

DEV_EVERY = 5  # one cue in so many chooses the probe's strength


class Probed(NamedTuple):
    """For each tested cue."""

    correct: dict[str, Flags]  # by layer
    of_majority: Flags
    groups: Indices


def probe_layers(
    cues: Sequence[Cue], parts: Sequence[int], vectors: Mapping[str, Floats], seed: int
) -> Probed | None:
    """Learn from the `cues` of part 0, and test on those of part 1. None without two classes."""
    learned = [row for row, part in enumerate(parts) if part == 0]
    classes = {cues[row].value for row in learned}
    tested = [row for row, part in enumerate(parts) if part == 1 and cues[row].value in classes]
    counts = Counter(cues[row].value for row in tested)
    if len(counts) < 2:
        return None
    held_out = learned[::DEV_EVERY]
    train, dev, test = (
        Split(([str(row) for row in rows],), [cues[row].value for row in rows])
        for rows in (sorted({*learned} - {*held_out}), held_out, tested)
    )
    targets, (task,) = encode_tasks([Task("cue", OWN, train, dev, test, "", InputType.WORD)])
    in_order = [int(str(target)) for target in targets]
    trainer = Trainer("converged", seed)

    def outcomes(layer: str) -> tuple[str, Flags]:
        probe = trainer.fit(vectors[layer][in_order], task)
        return layer, probe.logits(vectors[layer][tested]).argmax(axis=0) == task.test.labels

    return Probed(
        dict(trainer.each(outcomes, vectors)),
        np.array(test.labels) == counts.most_common(1)[0][0],
        np.unique([cues[row].group or cues[row].text for row in tested], return_inverse=True)[1],
    )
