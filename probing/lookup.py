"""Which key of a table of static vectors stands for a word."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from functools import cached_property, partial
from itertools import compress, count
from unicodedata import normalize

import numpy as np

from probing.arrays import Indices
from probing.report import LookupSummary

DOTLESS_I_LANGUAGES = {"tr", "az", "crh", "gag"}
VOWEL_MARKS = {
    "ar": "[\u064b-\u0652\u0670]",
    "he": "[\u0591-\u05bd\u05bf\u05c1\u05c2\u05c4\u05c5\u05c7]",
}
STEPS = ("as written", "lower case", "any case", "without vowel marks")
UNKNOWN_EXAMPLES = 12
NO_WORD = "\uffff"  # no character, so it matches no word
_nfc = partial(normalize, "NFC")


class Lookup:
    """The lookup of some words. A reader keeps the rows that `select` picks, then `resolve`s."""

    def __init__(self, words: Sequence[str], language: str | None) -> None:
        self.words = words
        self.language = language
        # Each step is applied to all words as one text, which is several times as fast.
        written = _nfc_text(words)
        lower = self._lower(written)
        spellings = [written, lower, self._fold(lower)]
        if marks := VOWEL_MARKS.get(language or ""):
            # A word of marks alone must not turn into the blank key that some files have.
            spellings.append(re.sub(f"(?<=.){marks}", "", written))
        self._spellings = [text.split("\n") if words else [] for text in spellings]
        folds = list(self._spellings[2])
        if marks:
            bare = self._folded(self._spellings[3])
            folds += [one for one, other in zip(bare, folds, strict=True) if one != other]
        # How many words each folded key may serve.
        self._wanted = Counter(folds + [fold.split(" ")[0] for fold in folds if " " in fold])

    def select(self, keys: Sequence[str]) -> list[int]:
        """The positions of the keys that may matter.

        A key with spaces may be given by its first word alone.
        """
        return self._among_wanted(self._folded(keys))

    def offer(self, keys: Sequence[str], take: Callable[[int], bool]) -> None:
        """As `select`, for rows that are costly to read: a word's own row spares its variants.

        `take` keeps the row at a position, and says whether it is sound and has just that key.
        """
        folded = self._folded(keys)
        variants = []
        for at in self._among_wanted(folded):
            if self._wanted[folded[at]] != 1 or _nfc(keys[at]) not in self._written:
                variants.append(at)
            elif take(at):
                del self._wanted[folded[at]]
        for at in variants:
            if folded[at] in self._wanted:
                take(at)

    def resolve(self, keys: Sequence[str]) -> tuple[Indices, LookupSummary]:
        """For each word the position of its key, or -1; and how the words were found."""
        written = _nfc_text(keys)
        exact = _first_positions(written, len(keys))
        any_case = _first_positions(self._fold(self._lower(written)), len(keys))
        positions = np.full(len(self.words), -1, dtype=np.intp)
        matched = Counter[str]()
        tables = (exact, exact, any_case, exact)
        for step, spellings, table in zip(STEPS, self._spellings, tables, strict=False):
            missing = np.flatnonzero(positions < 0)
            positions[missing] = [table.get(spellings[word], -1) for word in missing.tolist()]
            matched[step] = int((positions[missing] >= 0).sum())
        unknown = np.flatnonzero(positions < 0)
        sample = unknown[:: max(1, len(unknown) // UNKNOWN_EXAMPLES)][:UNKNOWN_EXAMPLES]
        examples = tuple(self.words[word] for word in sample)
        return positions, LookupSummary(dict(matched), len(unknown), examples)

    @cached_property
    def _written(self) -> set[str]:
        return set(self._spellings[0])

    def _among_wanted(self, folded: Sequence[str]) -> list[int]:
        return list(compress(count(), map(self._wanted.__contains__, folded)))

    def _folded(self, keys: Sequence[str]) -> list[str]:
        return self._fold(self._lower(_nfc_text(keys))).split("\n") if keys else []

    def _lower(self, text: str) -> str:
        if self.language in DOTLESS_I_LANGUAGES:
            text = text.replace("I", "ı").replace("İ", "i")
        return text.lower()

    @staticmethod
    def _fold(lower: str) -> str:
        """Undo what lower-casing by other rules leaves: σ for a final ς, and İ's dot over an i."""
        return lower.replace("ς", "σ").replace("i\u0307", "i")


def _nfc_text(words: Sequence[str]) -> str:
    """The words in NFC, one a line."""
    text = "\n".join(map(_nfc, words))
    if text.count("\n") < len(words):
        return text
    # Keys held in memory may contain a line feed.
    return "\n".join([_nfc(word).replace("\n", NO_WORD) for word in words])


def _first_positions(text: str, keys: int) -> dict[str, int]:
    return dict(zip(reversed(text.split("\n")), range(keys - 1, -1, -1), strict=False))
