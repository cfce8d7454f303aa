"""The words that a TextCNN knows, and sentences as their ids."""

from collections import Counter
from collections.abc import Iterable
from itertools import chain, repeat

import numpy as np

from probing.arrays import Indices
from probing_data.corpus.words import WORD

UNKNOWN = 0
MAX_WORDS = 100_000


class Vocabulary:
    def __init__(self, words: Iterable[str]) -> None:
        self.words = list(words)
        self._ids = {word: number for number, word in enumerate(self.words, UNKNOWN + 1)}

    @classmethod
    def of(cls, sentences: Iterable[str]) -> "Vocabulary":
        counts = Counter(chain.from_iterable(map(_words, sentences)))
        return cls(word for word, _ in counts.most_common(MAX_WORDS))

    def __len__(self) -> int:
        return len(self.words) + 1

    def ids(self, sentence: str) -> Indices:
        """Never empty: blank text counts as one unknown word."""
        words = _words(sentence) or [""]
        return np.fromiter(map(self._ids.get, words, repeat(UNKNOWN)), dtype=np.intp)


def _words(sentence: str) -> list[str]:
    # Lower-casing İ adds a combining dot, which Turkish words written with i do not have.
    return WORD.findall(sentence.replace("İ", "i").lower())
