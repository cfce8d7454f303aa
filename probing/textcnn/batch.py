"""Sentences laid end to end, and the windows over them."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np
from scipy.sparse import csr_array

from probing.arrays import Floats, Indices

BATCH_TOKENS = 4096


def reach(window: int) -> tuple[int, int]:
    """Return how many tokens a window of size `window` sees before its own, and after it."""
    return (window - 1) // 2, window // 2


class PackedBatch:
    """Every token has one window, which sees zeros beyond the ends of its sentence."""

    def __init__(self, sentences: Sequence[Indices]) -> None:
        lengths = np.fromiter(map(len, sentences), dtype=np.intp)
        self.ids = np.concatenate(sentences)
        self.starts = np.cumsum(lengths) - lengths
        self.sentences = np.repeat(np.arange(len(sentences)), lengths)  # of each token
        self.places = np.arange(len(self.ids)) - self.starts[self.sentences]
        self._left = lengths[self.sentences] - self.places

    def windows(self, window: int, rows: Indices, count: int) -> csr_array:
        """Return the matrix that sums, for each token, the parts of its window of size `window`.

        Token t is row `rows[t]` of `count` inputs. The matrix has a column for each input in each
        place of a window, so an input that occurs many times is multiplied by the weights once.
        """
        before, after = reach(window)
        offsets = np.arange(-before, after + 1)
        inside = (offsets >= -self.places[:, None]) & (offsets < self._left[:, None])
        neighbours = rows.take(np.arange(len(rows))[:, None] + offsets, mode="clip")
        columns = neighbours * window + (offsets + before)
        starts = np.arange(0, columns.size + 1, window)
        return csr_array(
            (inside.ravel().astype(np.float32), columns.ravel(), starts),
            shape=(len(rows), count * window),
        )

    def maxima(self, values: Floats) -> Floats:
        """Max-pool `values`, which has a row for each token, over each sentence."""
        return np.maximum.reduceat(values, self.starts)


def batches(sentences: Iterable[Indices]) -> Iterator[tuple[int, PackedBatch]]:
    """Pack `sentences` about `BATCH_TOKENS` at a time; yield each batch after its first index."""
    waiting, tokens, first = [], 0, 0
    for sentence in sentences:
        waiting.append(sentence)
        tokens += len(sentence)
        if tokens >= BATCH_TOKENS:
            yield first, PackedBatch(waiting)
            waiting, tokens, first = [], 0, first + len(waiting)
    if waiting:
        yield first, PackedBatch(waiting)
