"""The result of the analysis."""

import json
import os
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from probing.arrays import Flags, Floats, Indices
from probing.schema import Notice
from probing.units.activations import UnitSet
from probing.units.correlation import DECIMALS, Matrix, pair_values
from probing.units.counts import Thresholds
from probing.units.labels import Unit
from probing.units.pruning import Pruning
from probing.units.strongest import Kept
from probing_data.errors import InputError, suggestion
from probing_data.files import write_file

WELL_BELOW_ZERO = -0.1


@dataclass(frozen=True)
class ExplainedSet:
    about: UnitSet
    ngrams: int
    units: list[Unit]
    shuffled: dict[str, float]  # by label, the expected number of units if labels were shuffled
    correlation: Matrix
    varies: Flags
    order: list[int]  # for the heatmap
    bridges: int
    bridge_list: Indices  # rows of (i, j, k), where k bridges i and j
    kept: Kept
    deciding_rows: list[set[int]]  # for each unit, the sentences that gave it its label
    # By label, how many units would keep it if the unseen rows' labels were shuffled.
    confirmed_by_chance: dict[str, float] | None = None

    def graph(self, first: int, second: int) -> Floats:
        """Return the paper's activation graph: a row for the unit `first` and one for `second`."""
        for unit in (first, second):
            if not 0 <= unit < len(self.units):
                last = len(self.units) - 1
                raise InputError(f"{self.about.name} has no unit {unit}. Choose 0 to {last}.")
        return self.kept.graph(first, second)

    def twins(self) -> list[dict[str, Any] | None]:
        """Return, for each unit, the one that it correlates with most."""
        others = np.where(self.varies, self.correlation, -2)
        np.fill_diagonal(others, -2)
        found = zip(others.argmax(axis=1).tolist(), others.max(axis=1).tolist(), strict=True)
        return [
            {"index": index, "r": r} if varies and r > -2 else None
            for varies, (index, r) in zip(self.varies, found, strict=True)
        ]


@dataclass(frozen=True)
class Explanation:
    about: dict[str, Any]  # what is needed to repeat it
    labels: list[str]  # the text's, then the names for "other" and "dead"
    thresholds: Thresholds
    sets: list[ExplainedSet]
    pruning: Pruning | None
    notices: tuple[Notice, ...]

    def __getitem__(self, name: str) -> ExplainedSet:
        sets = {each.about.name: each for each in self.sets}
        if name not in sets:
            raise InputError(
                f"There is no set '{name}'.{suggestion(name, sets)} There are: {', '.join(sets)}."
            )
        return sets[name]

    def to_dict(self) -> dict[str, Any]:
        layers = defaultdict(list)
        for each in self.sets:
            layers[each.about.layer].append(each)
        return {
            "format": 1,
            **self.about,
            "labels": self.labels[:-2],
            "other": self.labels[-2],
            "dead": self.labels[-1],
            "thresholds": vars(self.thresholds),
            "notices": [vars(notice) for notice in self.notices],
            "layers": [{"name": name, **self._counts(sets)} for name, sets in layers.items()],
            "pruning": self.pruning and vars(self.pruning),
            "sets": [self._set(each) for each in self.sets],
        }

    def to_json(self) -> str:
        return json.dumps(self.to_dict(), ensure_ascii=False, allow_nan=False) + "\n"

    def save(self, path: str | os.PathLike[str]) -> None:
        write_file(path, self.to_json())

    def _set(self, each: ExplainedSet) -> dict[str, Any]:
        about = each.about
        return {
            "name": about.name,
            "layer": about.layer,
            "field": about.before + 1 + about.after,
            "ngrams": each.ngrams,
            **self._counts([each]),
            "units": [
                {**vars(unit), "twin": twin, "top": [vars(entry) for entry in unit.top]}
                for unit, twin in zip(each.units, each.twins(), strict=True)
            ],
            "order": each.order,
            "bridge_list": each.bridge_list.tolist(),
            "correlation": each.correlation.tolist(),
        }

    def _confirmed(self, sets: Sequence[ExplainedSet]) -> dict[str, Any]:
        expected = [each.confirmed_by_chance for each in sets if each.confirmed_by_chance]
        if not expected:
            return {"confirmed": None, "confirmed_shuffled": None}
        taken = Counter(unit.label for each in sets for unit in each.units if unit.keeps_label)
        return {
            "confirmed": {label: taken[label] for label in self.labels[:-2]},
            "confirmed_shuffled": {
                label: round(sum(each[label] for each in expected), DECIMALS)
                for label in self.labels[:-2]
            },
        }

    def _counts(self, sets: Sequence[ExplainedSet]) -> dict[str, Any]:
        taken = Counter(unit.label for each in sets for unit in each.units)
        pairs = np.concatenate([pair_values(each.correlation, each.varies) for each in sets])
        return {
            "counts": {label: taken[label] for label in self.labels},
            "shuffled": {
                label: round(sum(each.shuffled[label] for each in sets), DECIMALS)
                for label in self.labels
            },
            **self._confirmed(sets),
            "pairs": len(pairs),
            "above": [int((pairs > level).sum()) for level in self.thresholds.levels],
            "well_below_zero": int((pairs < WELL_BELOW_ZERO).sum()),
            "lowest_r": float(pairs.min()) if len(pairs) else None,
            "mean_r": round(float(pairs.mean()), DECIMALS) if len(pairs) else None,
            "bridges": sum(each.bridges for each in sets),
        }
