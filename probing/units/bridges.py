"""Bridges: a unit that correlates with two others, which do not correlate with each other."""

import numpy as np

from probing.arrays import Flags, Indices
from probing.units.correlation import Matrix
from probing.units.counts import Thresholds

MAX_LISTED = 10_000  # in a set; all are counted


def find_bridges(r: Matrix, varies: Flags, thresholds: Thresholds) -> tuple[int, Indices]:
    """Count the bridges, and list the clearest as rows of (i, j, k): i < j, and k is the bridge.

    `r` holds the correlations, which are defined where `varies`, and `thresholds` says which count
    as linked and which as apart.
    """
    defined = np.outer(varies, varies) & ~np.eye(len(r), dtype=np.bool_)
    linked = defined & (r > thresholds.linked)
    apart = np.triu(defined & (r < thresholds.apart))
    links = linked.astype(np.float32)
    count = int((links @ links)[apart].sum(dtype=np.float64))

    # The r of the pairs that could be ends. Any other pair gives a margin of minus infinity.
    between = np.where(apart, r, np.inf)
    lowest = np.minimum(between.min(axis=0), between.min(axis=1))
    found, held = [np.zeros((0, 3), np.intp)], 0
    min_margin = -np.inf  # the margin that a bridge must exceed to be listed
    for bridge in np.flatnonzero(linked.sum(axis=1) > 1):
        ends = np.flatnonzero(linked[bridge] & (r[bridge] - lowest > min_margin))
        margins = np.minimum.outer(r[bridge, ends], r[bridge, ends])
        margins -= between[np.ix_(ends, ends)]
        pairs = ends[np.argwhere(margins > min_margin)]
        found.append(np.column_stack([pairs, np.full(len(pairs), bridge)]))
        if (held := held + len(pairs)) >= 2 * MAX_LISTED:
            found, held = [_clearest(r, np.concatenate(found))], MAX_LISTED
            min_margin = _margins(r, found[0])[-1]
    return count, _clearest(r, np.concatenate(found))


def _clearest(r: Matrix, triples: Indices) -> Indices:
    return triples[np.argsort(-_margins(r, triples), kind="stable")[:MAX_LISTED]]


def _margins(r: Matrix, triples: Indices) -> Matrix:
    """By how much the weaker link exceeds the r of the ends."""
    i, j, k = triples.T
    margins: Matrix = np.minimum(r[i, k], r[j, k]) - r[i, j]
    return margins
