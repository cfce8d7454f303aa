"""A sentence's vector from static vectors: the mean of its words'."""

from collections.abc import Sequence
from itertools import chain

import numpy as np

from probing.arrays import Flags, Floats
from probing.schema import Notice
from probing_data.corpus.words import words_in
from probing_data.task import Target, WholeSentence, word_of


def words_of(target: Target) -> list[str]:
    """What is looked up for it."""
    return words_in(target.text) if isinstance(target, WholeSentence) else [word_of(target)]


class WordMeans:
    """The distinct `words` of some targets, and the way from their vectors to the targets'."""

    def __init__(self, targets: Sequence[Target]) -> None:
        numbers: dict[str, int] = {}
        self._spans = [
            [numbers.setdefault(word, len(numbers)) for word in words_of(target)]
            for target in targets
        ]
        self._is_sentence = [isinstance(target, WholeSentence) for target in targets]
        self.words = list(numbers)

    def __call__(self, vectors: Floats, known: Flags) -> tuple[Floats, Flags]:
        """A word that is not `known` may still have a vector, made from its subwords."""
        from probing.sources.pooling import Pool  # SciPy is slow to import

        is_known, has_vector = known.tolist(), (known | vectors.any(axis=1)).tolist()
        pool = Pool([word for word in span if has_vector[word]] for span in self._spans)
        covered = [any(is_known[word] for word in span) for span in self._spans]
        return pool(vectors[pool.positions]), np.array(covered, np.bool_)

    def notice(self, name: str, vectors: Floats, known: Flags) -> Notice:
        spans = (span for span, whole in zip(self._spans, self._is_sentence, strict=True) if whole)
        tokens = np.fromiter(chain.from_iterable(spans), np.intp)
        count = int(known[tokens].sum())
        # Rounded down, so that 100% means all.
        share = (1000 * count // max(len(tokens), 1)) / 1000
        guessed = (~known & vectors.any(axis=1))[tokens].any()
        words = "words' vectors, with those made from subwords" if guessed else "known words"
        return Notice(
            "known-tokens",
            f"A sentence's vector is the mean of its {words}. {name} knows {count:,} of the "
            f"sentences' {len(tokens):,} tokens ({share:.1%}). A sentence counts as covered if it "
            "has a known word.",
        )
