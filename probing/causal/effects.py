"""From log-odds to each layer's shares, intervals and verdicts."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from probing.arrays import Flags, Floats, Indices
from probing.causal.probes import Probed
from probing.causal.schema import CLEAR_LEAD, FEWEST_PAIRS, LEVEL, Example, Interval, LayerEffect
from probing.metrics.statistics import (
    holm,
    mean_interval,
    paired_test,
    sentence_interval,
    wilson_interval,
)
from probing_data.minimal_pairs.pair import MinimalPair

EXAMPLES = 6


@dataclass(frozen=True)
class Outcomes:
    pairs: Sequence[MinimalPair]
    before: Floats  # each pair's log-odds
    after: Mapping[str, Floats]  # by layer: with the shift, and with a random one
    probed: Probed | None
    seed: int

    @cached_property
    def right(self) -> Flags:
        return self.before > 0

    @cached_property
    def groups(self) -> Indices:
        """Pairs from one sentence are not independent."""
        return np.unique([pair.group or pair.good for pair in self.pairs], return_inverse=True)[1]

    @cached_property
    def balanced_accuracy(self) -> tuple[float, Interval]:
        """The classes' distances to their bounds add in squares, as in `difference_interval`."""
        values = np.array([pair.value or "" for pair in self.pairs])
        of_classes = (values == each for each in np.unique(values))
        shares, bounds = zip(
            *(self._share(self.right[rows], self.groups[rows]) for rows in of_classes), strict=True
        )
        below, above = np.linalg.norm(np.transpose(bounds) - shares, axis=1) / len(shares)
        mean = float(np.mean(shares))
        return mean, (mean - float(below), mean + float(above))

    @cached_property
    def accuracy(self) -> tuple[float, Interval]:
        return self._share(self.right, self.groups)

    def layers(self) -> tuple[LayerEffect, ...]:
        layers = [LayerEffect(name) for name in self.after]
        if self.probed:
            layers = self._with_probes(layers, *self.probed)
        return tuple(self._with_flips(layers) if self.right.any() else layers)

    def examples(self, layer: str) -> tuple[Example, ...]:
        """Short sentences, flipped and not in about the proportion of all."""
        shifted, at_random = self.after[layer]
        right: list[int] = np.flatnonzero(self.right).tolist()
        rows = sorted(right, key=lambda row: len(self.pairs[row].good))
        flips = [row for row in rows if shifted[row] < 0]
        shown = min(EXAMPLES, len(rows))
        flips = flips[: round(shown * len(flips) / max(len(rows), 1))]
        examples = []
        for row in [*flips, *(row for row in rows if shifted[row] >= 0)][:shown]:
            pair = self.pairs[row]
            assert pair.cue and pair.target
            _, other = pair.forms
            log_odds = np.array([self.before[row], shifted[row], at_random[row]], float)
            chances = np.exp(-np.logaddexp(0, -log_odds)).tolist()
            examples.append(Example(pair.good, pair.cue, pair.target, other, layer, *chances))
        return tuple(examples)

    def _with_probes(
        self,
        layers: list[LayerEffect],
        by_layer: dict[str, Flags],
        majority: Flags,
        groups: Indices,
    ) -> list[LayerEffect]:
        outcomes = [by_layer[each.layer] for each in layers]
        p_values = holm([paired_test(majority, each, groups)[1] for each in outcomes])
        probed = []
        for layer, correct, p_value in zip(layers, outcomes, p_values, strict=True):
            accuracy, interval = self._share(correct, groups)
            readable = p_value < LEVEL and accuracy > float(majority.mean())
            probed.append(
                replace(layer, probe_accuracy=accuracy, probe_interval=interval, readable=readable)
            )
        return probed

    def _with_flips(self, layers: list[LayerEffect]) -> list[LayerEffect]:
        right, groups = self.right, self.groups[self.right]
        is_sound = int(right.sum()) >= FEWEST_PAIRS and self.balanced_accuracy[1][0] > 0.5
        after = [self.after[each.layer][:, right] for each in layers]
        p_values = holm([paired_test(each[1] < 0, each[0] < 0, groups)[1] for each in after])
        tested = []
        for layer, (shifted, at_random), p_value in zip(layers, after, p_values, strict=True):
            flipped, interval = self._share(shifted < 0, groups)
            random_flipped, random_interval = self._share(at_random < 0, groups)
            falls, random_falls = self.before[right] - shifted, self.before[right] - at_random
            layer = replace(
                layer,
                flipped=flipped,
                interval=interval,
                random_flipped=random_flipped,
                random_interval=random_interval,
                effect=float(falls.mean()),
                effect_interval=mean_interval(falls, groups, self.seed),
                random_effect=float(random_falls.mean()),
                random_effect_interval=mean_interval(random_falls, groups, self.seed),
                p_value=p_value,
                used=is_sound and p_value < LEVEL and flipped - random_flipped >= CLEAR_LEAD,
            )
            tested.append(layer)
        return tested

    def _share(self, flags: Flags, groups: Indices) -> tuple[float, Interval]:
        """A bootstrap is too sure near 0 and 1, and Wilson's interval if pairs share sentences."""
        low, high = wilson_interval(int(flags.sum()), len(flags))
        if len(set(groups.tolist())) < len(groups):
            lowest, highest = sentence_interval(flags, groups, self.seed)
            low, high = min(low, lowest), max(high, highest)
        return float(flags.mean()), (low, high)
