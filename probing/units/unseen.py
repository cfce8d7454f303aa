"""Whether kernels keep their labels on rows that were not trained on.

On its training rows, a model that only memorised them has kernels with a label too.
"""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np

from probing.arrays import Flags
from probing.units.activations import ActivationSource
from probing.units.explanation import ExplainedSet
from probing.units.labels import DECIDING, Labeller, deciding_rows, unanimity
from probing.units.strongest import Strongest
from probing_data.progress import Progress


def check_labels(
    sets: Sequence[ExplainedSet],
    source: ActivationSource,
    unseen: ActivationSource,
    progress: Progress,
) -> list[ExplainedSet]:
    """Return `sets`, marking the units whose label on `source` comes again on `unseen`.

    `unseen` is the same model on other rows, and `progress` follows the pass over them.
    """
    rows_of = defaultdict(list)
    for row, sentence in enumerate(unseen.text.sentences):
        rows_of[sentence].append(row)

    def deciding(explained: ExplainedSet) -> Flags:
        """Flag, as rows × units, the rows that gave a unit its label and so cannot confirm it."""
        flags = np.zeros((len(unseen.text.labels), explained.about.width), dtype=np.bool_)
        for unit, rows in enumerate(explained.deciding_rows):
            for row in rows:
                flags[rows_of.get(source.text.sentences[row], []), unit] = True
        return flags

    rows = len(unseen.text.labels)
    streams = {
        each.about.name: (Strongest(each.about.width, rows), deciding(each)) for each in sets
    }
    for batch in unseen.activations(progress):
        strongest, barred = streams[batch.set_name]
        strongest.add(np.where(barred[batch.rows], 0, batch.values), batch.rows, batch.places)
    labels, labeller = set(source.text.labels), Labeller(unseen)
    return [_checked(each, streams[each.about.name][0], labels, labeller) for each in sets]


def _checked(
    explained: ExplainedSet, strongest: Strongest, labels: Collection[str], unseen: Labeller
) -> ExplainedSet:
    kept, tops = strongest.settle()
    units, by_chance = list(explained.units), dict.fromkeys(labels, 0.0)
    for unit, top in zip(explained.units, tops, strict=True):
        if unit.label not in labels:
            continue
        keeps = False
        if unit.label in unseen.labels and len(top) >= DECIDING:
            rows = deciding_rows(kept, top)
            keeps = {unseen.source.text.labels[row] for row in rows} == {unit.label}
            by_chance[unit.label] += float(
                unanimity(len(rows), unseen.label_counts)[unseen.labels.index(unit.label)]
            )
        units[unit.index] = replace(unit, keeps_label=keeps)
    return replace(explained, units=units, confirmed_by_chance=by_chance)
