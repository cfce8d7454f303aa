"""Each unit's top n-grams in their sentences, its label, and what chance would give."""

from collections import Counter
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice

import numpy as np

from probing.arrays import Indices
from probing.units.activations import ActivationSource, UnitSet
from probing.units.correlation import Matrix
from probing.units.strongest import Kept

DECIDING = 3  # top entries
CONTEXT = 160  # characters quoted on each side of an n-gram


@dataclass(frozen=True)
class Entry:
    """An n-gram, with its repeats and whatever else ties with it."""

    text: str
    before: str  # the rest of the first sentence that holds it
    after: str
    activation: float
    label: str  # of all the sentences that hold it; "other" if they differ
    sentences: dict[str, int]  # how many hold it, by label


@dataclass(frozen=True)
class Unit:
    index: int
    label: str  # one of the text's, "other" or "dead"
    dead: bool
    top: list[Entry]
    keeps_label: bool | None = None  # on unseen rows; None if it has no label, or there are none


def deciding_rows(kept: Kept, top: list[Indices]) -> set[int]:
    """Return the sentences in `kept` that hold the first of a unit's `top` entries."""
    return {row for members in top[:DECIDING] for row in kept.rows[members].tolist()}


@lru_cache(maxsize=1024)
def unanimity(rows: int, label_counts: tuple[int, ...]) -> Matrix:
    """Return, for each label, the probability that so many `rows` all have it.

    They are drawn without replacement from a text whose labels occur `label_counts` times.
    """
    counts, drawn = np.array(label_counts), np.arange(rows)
    possible, probabilities = counts >= rows, np.zeros(len(counts))
    shares = (counts[possible, None] - drawn) / (counts.sum() - drawn)
    probabilities[possible] = shares.prod(axis=1)
    return probabilities


class Labeller:
    def __init__(self, source: ActivationSource) -> None:
        self.source = source
        counts = Counter(source.text.labels)
        self.labels = sorted(counts)
        self.other, self.dead = (self._unused(name) for name in ("other", "dead"))
        self.label_counts = tuple(counts[label] for label in self.labels)

    def label(
        self, units: UnitSet, kept: Kept, tops: list[list[Indices]], varies: list[bool]
    ) -> tuple[list[Unit], dict[str, float]]:
        """Label `units`, and count how many would take each label if labels were shuffled.

        `tops` has each unit's top entries as positions in `kept`. A unit that has none, and for
        which `varies` is false, is dead.
        """
        found, expected = [], np.zeros(len(self.labels))
        counts = self._label_counts_of(units)
        for index, members in enumerate(tops):
            rows = [set(kept.rows[each].tolist()) for each in members]
            top = [
                self._entry(units, kept, index, each, holders)
                for each, holders in zip(members, rows, strict=True)
            ]
            dead = not top and not varies[index]
            label = self.dead if dead else self.other
            if len(top) >= DECIDING:
                label = self._shared({entry.label for entry in top[:DECIDING]})
                expected += unanimity(len(deciding_rows(kept, members)), counts)
            found.append(Unit(index, label, dead, top))
        dead_units = sum(unit.dead for unit in found)
        shuffled = dict(zip(self.labels, expected.tolist(), strict=True))
        others = len(found) - dead_units - float(expected.sum())
        return found, {**shuffled, self.other: others, self.dead: dead_units}

    def _entry(
        self, units: UnitSet, kept: Kept, unit: int, members: Indices, rows: set[int]
    ) -> Entry:
        text, first = self.source.text, members[0]
        sentence, place = text.sentences[kept.rows[first]], int(kept.places[first])
        tokens = self.source.token.finditer(sentence)
        inside = list(islice(tokens, max(place - units.before, 0), place + units.after + 1))
        start, end = (inside[0].start(), inside[-1].end()) if inside else (0, 0)
        before, after = sentence[:start], sentence[end:]
        labels = dict(Counter([text.labels[row] for row in rows]).most_common())
        return Entry(
            sentence[start:end],
            f"…{before[-CONTEXT:]}" if len(before) > CONTEXT else before,
            f"{after[:CONTEXT]}…" if len(after) > CONTEXT else after,
            float(f"{kept.values[unit, first]:.7g}"),
            self._shared(set(labels)),
            labels,
        )

    def _shared(self, labels: set[str]) -> str:
        return labels.pop() if len(labels) == 1 else self.other

    def _label_counts_of(self, units: UnitSet) -> tuple[int, ...]:
        counts = Counter(self.source.labels_read_by(units))
        return tuple(counts[label] for label in self.labels)

    def _unused(self, name: str) -> str:
        """The text may itself have a label called "other"."""
        return self._unused(f"({name})") if name in self.labels else name
