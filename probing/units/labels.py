"""Each unit's top n-grams in their sentences, its label, and what chance would give."""

from collections import Counter
from dataclasses import dataclass
from itertools import islice

import numpy as np

from probing.arrays import Indices
from probing.units.correlation import Matrix
from probing.units.strongest import Kept
from probing.units.subjects import Subject, UnitSet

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
    """The sentences that hold a unit's first entries."""
    return {row for members in top[:DECIDING] for row in kept.rows[members].tolist()}


class Labeller:
    def __init__(self, subject: Subject) -> None:
        self.subject = subject
        counts = Counter(subject.text.labels)
        self.labels = sorted(counts)
        self.other, self.dead = (self._unused(name) for name in ("other", "dead"))
        self._sizes = np.array([counts[label] for label in self.labels])
        self._chances: dict[int, Matrix] = {}

    def label(
        self, units: UnitSet, kept: Kept, tops: list[list[Indices]], varies: list[bool]
    ) -> tuple[list[Unit], dict[str, float]]:
        """The units, and how many would take each label if the sentences' labels were shuffled."""
        found, expected = [], np.zeros(len(self.labels))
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
                expected += self.chance(len(deciding_rows(kept, members)))
            found.append(Unit(index, label, dead, top))
        dead_units = sum(unit.dead for unit in found)
        shuffled = dict(zip(self.labels, expected.tolist(), strict=True))
        others = len(found) - dead_units - float(expected.sum())
        return found, {**shuffled, self.other: others, self.dead: dead_units}

    def _entry(
        self, units: UnitSet, kept: Kept, unit: int, members: Indices, rows: set[int]
    ) -> Entry:
        text, first = self.subject.text, members[0]
        sentence, place = text.sentences[kept.rows[first]], int(kept.places[first])
        tokens = self.subject.token.finditer(sentence)
        inside = list(islice(tokens, max(place - units.before, 0), place + units.after + 1))
        start, end = (inside[0].start(), inside[-1].end()) if inside else (0, 0)
        labels = dict(Counter([text.labels[row] for row in rows]).most_common())
        return Entry(
            sentence[start:end],
            "…" * (start > CONTEXT) + sentence[max(start - CONTEXT, 0) : start],
            sentence[end : end + CONTEXT] + "…" * (len(sentence) > end + CONTEXT),
            float(f"{kept.values[unit, first]:.7g}"),
            self._shared(set(labels)),
            labels,
        )

    def _shared(self, labels: set[str]) -> str:
        return labels.pop() if len(labels) == 1 else self.other

    def chance(self, sentences: int) -> Matrix:
        """That so many sentences, drawn without replacement, all have one label: for each label."""
        if sentences not in self._chances:
            possible = self._sizes >= sentences
            drawn = np.arange(sentences)
            shares = (self._sizes[possible, None] - drawn) / (self._sizes.sum() - drawn)
            self._chances[sentences] = np.zeros(len(self.labels))
            self._chances[sentences][possible] = shares.prod(axis=1)
        return self._chances[sentences]

    def _unused(self, name: str) -> str:
        """The text may itself have a label called "other"."""
        return self._unused(f"({name})") if name in self.labels else name
