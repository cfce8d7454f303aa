"""Bridges: a unit that correlates with two others, which do not correlate with each other."""

import numpy as np

from probing.arrays import Flags, Indices
from probing.units.correlation import Matrix
from probing.units.thresholds import Thresholds

MAX_LISTED = 10_000  # in a set; all are counted


def find_bridges(r: Matrix, varies: Flags, thresholds: Thresholds) -> tuple[int, Indices]:
    """Their number, and rows of (i, j, k) with i < j, where k is the bridge: clearest first."""
    defined = np.outer(varies, varies) & ~np.eye(len(r), dtype=np.bool_)
    linked = defined & (r > thresholds.linked)
    apart = np.triu(defined & (r < thresholds.apart))
    links = linked.astype(np.float32)
    count = int((links @ links)[apart].sum(dtype=np.float64))

    found, listed = [np.zeros((0, 3), np.intp)], 0
    for bridge in np.flatnonzero(linked.sum(axis=1) > 1):
        ends = np.flatnonzero(linked[bridge])
        pairs = ends[np.argwhere(apart[np.ix_(ends, ends)])]
        found.append(np.column_stack([pairs, np.full(len(pairs), bridge)]))
        if (listed := listed + len(pairs)) >= MAX_LISTED:
            break
    triples = np.concatenate(found)
    i, j, k = triples.T
    margins = np.minimum(r[i, k], r[j, k]) - r[i, j]
    return count, triples[np.argsort(-margins, kind="stable")[:MAX_LISTED]]
