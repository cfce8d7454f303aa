"""The words that a TextCNN knows, and sentences as their ids."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain, repeat

import numpy as np

from probing.arrays import Indices
from probing_data.corpus.words import is_unspaced, word_pattern

UNKNOWN = 0
MAX_WORDS = 100_000


class Vocabulary:
    def __init__(self, words: Iterable[str], unspaced: bool = False) -> None:
        """Number `words`. With `unspaced`, each character of a script such as Thai is a word."""
        self.unspaced, self.pattern = unspaced, word_pattern(unspaced)
        self.words = list(words)
        self._ids = {word: number for number, word in enumerate(self.words, UNKNOWN + 1)}

    @classmethod
    def of(cls, sentences: Sequence[str]) -> "Vocabulary":
        empty = cls([], is_unspaced(sentences))
        counts = Counter(chain.from_iterable(map(empty._words, sentences)))
        return cls((word for word, _ in counts.most_common(MAX_WORDS)), empty.unspaced)

    def __len__(self) -> int:
        return len(self.words) + 1

    def ids(self, sentence: str) -> Indices:
        """Return the ids of the words of `sentence`. Blank text counts as one unknown word."""
        words = self._words(sentence) or [""]
        return np.fromiter(map(self._ids.get, words, repeat(UNKNOWN)), dtype=np.intp)

    def _words(self, sentence: str) -> list[str]:
        # Lower-casing İ adds a combining dot, which Turkish words written with i do not have.
        return self.pattern.findall(sentence.replace("İ", "i").lower())
