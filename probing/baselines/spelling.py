"""What a word's letters give away: its counts of character n-grams."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from probing.baselines.sparse import commonest

LONGEST = 4
MOST_NGRAMS = 5000
EDGE = "\n"  # no word holds one


def ngram_counts(words: Sequence[str], trained: int) -> csr_array:
    """Words × the n-grams that are commonest in the first `trained` words, edges included."""
    text = "".join(f"{EDGE}{word}{EDGE}" for word in words)
    _, letters = np.unique(np.frombuffer(text.encode("utf-32-le"), np.uint32), return_inverse=True)
    word_at = np.repeat(np.arange(len(words)), [len(word) + 2 for word in words])
    rows, ngrams, numbered, starting_at = [], [], 0, np.zeros_like(letters)
    for n in range(LONGEST):
        longer = starting_at[: len(letters) - n] * (letters.max() + 1) + letters[n:]
        distinct, starting_at = np.unique(longer, return_inverse=True)
        within = np.flatnonzero(word_at[: len(longer)] == word_at[n:])
        rows.append(word_at[within])
        ngrams.append(numbered + starting_at[within])
        numbered += len(distinct)
    cells = np.concatenate(rows), np.concatenate(ngrams)
    counts = csr_array((np.ones(len(cells[0]), np.float32), cells), (len(words), numbered))
    return commonest(counts, trained, MOST_NGRAMS)
