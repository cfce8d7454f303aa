"""Pooling the vectors of a span's pieces into one, for every kind of model.

A span is any positions among a model's states: those of a word's pieces, or of a whole sentence.
"""

from collections.abc import Iterable, Sequence
from itertools import chain

import numpy as np
from scipy.sparse import csr_array

from probing.arrays import Floats
from probing.spec import Pooling

_POOLED = {"mean": slice(None), "first": slice(1), "last": slice(-1, None)}


def pooled_positions(span: Sequence[int], pooling: Pooling) -> Sequence[int]:
    """The positions in `span` whose mean is its vector."""
    return span[_POOLED[pooling]]


class Pool:
    """Gives a vector for each span, and zeros for an empty one. Spans may overlap.

    The caller fetches the vectors at `positions`, so that no others leave a GPU or a file.
    """

    def __init__(
        self,
        spans: Iterable[Sequence[int]],
        pooling: Pooling = "mean",
        weights: Floats | None = None,
    ) -> None:
        """`weights` has a factor for each pooled position, span after span."""
        kept = [pooled_positions(span, pooling) for span in spans]
        sizes = np.fromiter(map(len, kept), np.intp)
        members = np.fromiter(chain.from_iterable(kept), np.intp)
        # `columns` has the place in `positions` of each member of each span.
        self.positions, self.columns = np.unique(members, return_inverse=True)
        factors = np.ones(len(members), np.float32) if weights is None else weights
        self.starts = np.concatenate([[0], np.cumsum(sizes)])  # of each span in `columns`
        shape = len(kept), len(self.positions)
        self._sums = csr_array((factors, self.columns, self.starts), shape)
        self._sizes = sizes.clip(1).astype(np.float32)[:, None]

    def __call__(self, vectors: Floats) -> Floats:
        """`vectors` has a row for each of `positions`."""
        means: Floats = self._sums @ vectors
        means /= self._sizes
        return means
