"""Which key of a table of static vectors stands for a word."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import partial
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
        wanted = "\n".join(self._fold(self._lower(text)) for text in [written, *spellings[3:]])
        self._wanted = set(wanted.split("\n"))
        self._wanted.update([word.split(" ")[0] for word in self._wanted if " " in word])

    def select(self, keys: Sequence[str]) -> list[int]:
        """The positions of the keys that may matter.

        A key with spaces may be given by its first word alone.
        """
        folded = self._fold(self._lower(_nfc_text(keys))).split("\n") if keys else []
        return list(compress(count(), map(self._wanted.__contains__, folded)))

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
    text = "\n".join(map(partial(normalize, "NFC"), words))
    if text.count("\n") < len(words):
        return text
    # Keys held in memory may contain a line feed.
    return "\n".join([normalize("NFC", word).replace("\n", NO_WORD) for word in words])


def _first_positions(text: str, keys: int) -> dict[str, int]:
    return dict(zip(reversed(text.split("\n")), range(keys - 1, -1, -1), strict=False))
