"""The rows that a split of a word task could have, as numbers: few of them are ever spelled."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from probing_data.building.grouping import Numbers, Texts
from probing_data.building.sampling import sample_classes
from probing_data.chance import Chance
from probing_data.rows import Cells
from probing_data.task import SIZES


class Candidates(NamedTuple):
    """In order of preference."""

    forms: Texts
    words: Numbers  # positions in `forms`: an array for each column of the task
    codes: Numbers  # positions in `labels`
    labels: Sequence[str | None]  # None is no class

    def classes(self, most: int) -> dict[str, list[int]]:
        """The first rows of each class that has some."""
        return {
            label: np.flatnonzero(self.codes == code)[:most].tolist()
            for code in np.flatnonzero(np.bincount(self.codes)).tolist()
            if (label := self.labels[code])
        }

    def spelled(self, rows: list[int]) -> list[Cells]:
        at = np.array(rows)
        labels = np.array(self.labels, np.object_)[self.codes[at]].tolist()
        return list(zip(*self.forms[self.words[:, at]].tolist(), labels, strict=True))


def sample_candidates(splits: Sequence[Candidates], chance: Chance) -> list[list[Cells]]:
    chosen = sample_classes(list(map(Candidates.classes, splits, SIZES)), chance)
    return list(map(Candidates.spelled, splits, chosen))
