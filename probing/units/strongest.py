"""The n-grams that excite each unit most, found in a stream with bounded memory."""

from typing import NamedTuple

import numpy as np

from probing.arrays import Floats, Indices

TOP = 5  # entries listed for a unit
GRAPH_PAIRS = 1200
GRAPH_SLICES = 3
TIE = 2e-6  # of the unit's highest activation: equal inputs can differ by rounding
ROOM = 1 << 15  # n-grams held before those that cannot matter are dropped


class Kept(NamedTuple):
    """Every n-gram that is in some unit's top list or graph, in the order of the stream."""

    values: Floats  # units × n-grams
    rows: Indices
    places: Indices

    def ranking(self, unit: int) -> Indices:
        """Return the n-grams in the graphs of `unit`, strongest first."""
        leaders = _leaders(self.values[unit])
        return leaders[np.argsort(-self.values[unit, leaders], kind="stable")]

    def graph(self, first: int, second: int) -> Floats:
        """Return the paper's activation graph, as the values of the units `first` and `second`."""
        slices = np.array_split(self.ranking(first), GRAPH_SLICES)
        order = [part[np.argsort(-self.values[second, part], kind="stable")] for part in slices]
        return self.values[[first, second]][:, np.concatenate(order)]


class Strongest:
    """Keeps each unit's strongest n-grams, in place: copies would fragment the heap."""

    def __init__(self, width: int, sentences: int) -> None:
        """`width` is the number of units, and `sentences` that of the text's rows."""
        self._room = _empty(width, min(sentences, ROOM))  # all that a task's words need
        self._count = 0  # of the n-grams in it
        self._cutoffs: Floats | None = None  # an n-gram at or below all of these cannot matter

    def add(self, values: Floats, rows: Indices, places: Indices) -> None:
        """Take in `values`, n-grams × units, with the `rows` and `places` of those n-grams."""
        if self._cutoffs is not None:
            above = np.flatnonzero((values > self._cutoffs).any(axis=1))
            values, rows, places = values[above], rows[above], places[above]
        if self._count + len(rows) > len(self._room.rows):
            self._make_room(len(rows))
        self._append(Kept(values.T, rows, places))

    def _make_room(self, more: int) -> None:
        if self._count + more > ROOM:
            self.settle()
        needed = self._count + more
        # Without some slack, every batch would have to settle.
        if needed * 9 // 8 > len(self._room.rows):
            held, size = self._held(), max(min(4 * needed, ROOM), needed * 5 // 4)
            self._room, self._count = _empty(len(held.values), size), 0
            self._append(held)

    def _append(self, new: Kept) -> None:
        start, self._count = self._count, self._count + len(new.rows)
        values, rows, places = self._held()
        values[:, start:], rows[start:], places[start:] = new

    def _held(self) -> Kept:
        values, rows, places = self._room
        return Kept(values[:, : self._count], rows[: self._count], places[: self._count])

    def settle(self) -> tuple[Kept, list[list[Indices]]]:
        """Drop what cannot matter. Return the rest, and each unit's top entries with their ties."""
        kept = self._held()
        if not len(kept.rows):
            return kept, [[] for _ in kept.values]
        needed = np.zeros(len(kept.rows), dtype=np.bool_)
        tops, cutoffs = [], []
        for values in kept.values:
            leaders = _leaders(values)
            leading = values[leaders]
            entries, cutoff = _entries(values, leaders, leading)
            needed[np.concatenate([leaders, *entries])] = True
            tops.append(entries)
            cutoffs.append(min(cutoff, leading.min()) if len(leaders) == GRAPH_PAIRS else -np.inf)
        self._cutoffs = np.array(cutoffs, dtype=np.float32)
        staying = np.flatnonzero(needed)
        self._count = len(staying)
        for line in (*kept.values, kept.rows, kept.places):
            line[: self._count] = line[staying]
        moved_to = np.cumsum(needed) - 1
        return self._held(), [[moved_to[entry] for entry in entries] for entries in tops]


def _empty(width: int, size: int) -> Kept:
    rows, places = np.empty((2, size), np.intp)
    return Kept(np.empty((width, size), np.float32), rows, places)


def _leaders(values: Floats) -> Indices:
    """Find the `GRAPH_PAIRS` highest, in the stream's order. Of equal ones, the earliest win."""
    if len(values) <= GRAPH_PAIRS:
        return np.arange(len(values))
    # A sample gives a cut that leaves about twice as many, which saves most of the partitioning.
    if len(values) > 4 * GRAPH_PAIRS:
        high = np.flatnonzero(values > np.sort(values[::16])[-GRAPH_PAIRS // 8])
        if len(high) >= GRAPH_PAIRS:
            return high[_leaders(values[high])]
    cutoff = np.partition(values, -GRAPH_PAIRS)[-GRAPH_PAIRS]
    reaching = np.flatnonzero(values >= cutoff)
    if surplus := len(reaching) - GRAPH_PAIRS:
        return np.delete(reaching, np.flatnonzero(values[reaching] == cutoff)[-surplus:])
    return reaching


def _entries(values: Floats, leaders: Indices, leading: Floats) -> tuple[list[Indices], float]:
    """A unit's top entries, and the activation that a later n-gram must exceed to change them."""
    # The leaders nearly always hold all entries. Where a few n-grams recur very often, they do not.
    for among, found in ((leaders, leading), (None, values)):
        ordered = np.sort(found)[::-1]
        tie = TIE * abs(ordered[0])
        ends = np.flatnonzero(ordered[:-1] - ordered[1:] > tie)[:TOP]
        if len(ends) == TOP or among is None:
            break
    entries: list[Indices] = []
    ceiling = np.inf
    for lowest in [*ordered[ends], ordered[-1]][:TOP]:
        if lowest == 0:  # the unit is silent from here on
            return entries, 0
        members = np.flatnonzero((found >= lowest) & (found < ceiling))
        entries.append(members if among is None else among[members])
        ceiling = lowest
    return entries, ceiling - 2 * tie if len(entries) == TOP else -np.inf
