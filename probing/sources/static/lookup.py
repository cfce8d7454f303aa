"""Which key of a table of static vectors stands for a word."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from functools import cached_property, partial
from itertools import compress, count, repeat
from unicodedata import normalize

import numpy as np

from probing.arrays import Flags, Indices
from probing.schema import LookupSummary
from probing.sources.static.line_filter import LineFilter
from probing_data.spelling import VOWEL_MARKS, fold, lower, respell, without_vowel_marks

STEPS = ("as written", "lower case", "any case", "without vowel marks")
RESPELLED = "in a variant spelling"  # the same steps once more, for the words that they leave
UNKNOWN_EXAMPLES = 12
NO_WORD = "\uffff"  # no character, so it matches no word
_FEW_LINES = re.compile(r".{1,256}[^\n]*", re.DOTALL)
_nfc = partial(normalize, "NFC")


class Lookup:
    """The lookup of some words. A reader keeps the rows that `select` picks, then `resolve`s."""

    def __init__(self, words: Sequence[str], language: str | None) -> None:
        self.words = words
        self.language = language
        # Each step is applied to all words as one text, which is several times as fast.
        self._text = _nfc_text(words)
        folds = self._folded_text(self._text).split("\n") if words else []
        if language and language in VOWEL_MARKS:
            bare = self._folded(without_vowel_marks(self._text, language).split("\n"))
            folds += [one for one, other in zip(bare, folds, strict=False) if one != other]
        # The folded keys that may serve a word, and those of them that may serve several.
        served = Counter(folds + [each.split(" ")[0] for each in folds if " " in each])
        self._needed = set(served)
        self._shared = {key for key, words in served.items() if words > 1}

    def select(self, keys: Sequence[str]) -> list[int]:
        """The positions of the keys that may matter.

        A key with spaces may be given by its first word alone.
        """
        return self._among_needed(self._folded(keys))

    def shortlist(self, keys: str) -> list[int]:
        """Of keys that are one a line: what `select` gives and a few more, in half the time."""
        return self._filter.passing(self._folded_text(_composed(keys)))

    def offer(self, keys: Sequence[str], take: Callable[[int], bool]) -> None:
        """As `select`, for rows that are costly to read: a word's own row spares its variants.

        `take` keeps the row at a position, and says whether it is sound and has just that key.
        """
        folded = self._folded(keys)
        variants = []
        for at in self._among_needed(folded):
            if folded[at] in self._shared or _nfc(keys[at]) not in self._written:
                variants.append(at)
            elif folded[at] in self._needed and take(at):
                self._needed.remove(folded[at])
        for at in variants:
            if folded[at] in self._needed:
                take(at)

    def resolve(
        self, keys: Sequence[str], known: Flags | None = None
    ) -> tuple[Indices, LookupSummary]:
        """For each word the position of its key, or -1; and how the words were found.

        A word whose key is not among the `known` ones has a position, but counts as unknown.
        """
        positions = np.full(len(self.words), -1, dtype=np.intp)
        is_known = np.append(np.ones(len(keys), np.bool_) if known is None else known, False)
        written, key_text = self._text.split("\n"), _nfc_text(keys)
        found = self._fill(positions, written, key_text, len(keys))
        if positions.min(initial=0) < 0:
            usual = respell(self._text, self.language), respell(key_text, self.language)
            if usual != (self._text, key_text):
                again = self._fill(positions, usual[0].split("\n"), usual[1], len(keys))
                found[RESPELLED] = np.hstack([*again.values()])
        matched = {step: int(is_known[at].sum()) for step, at in found.items()}
        if not matched.get(RESPELLED):
            matched.pop(RESPELLED, None)
        unknown = np.flatnonzero(~is_known[positions])
        sample = unknown[:: max(1, len(unknown) // UNKNOWN_EXAMPLES)][:UNKNOWN_EXAMPLES]
        examples = tuple(self.words[word] for word in sample)
        return positions, LookupSummary(matched, len(unknown), examples)

    def _fill(
        self, positions: Indices, words: list[str], keys: str, size: int
    ) -> dict[str, Indices]:
        """Looks up the words that have no position yet. Returns what each step gave them."""
        language, exact = self.language, _first_positions(keys, size)
        folded = fold(lower(keys, language))
        any_case = exact if folded == keys else _first_positions(folded, size)
        steps: list[tuple[Callable[[str], str], dict[str, int]]] = [
            (str, exact),
            (lambda text: lower(text, language), exact),
            (lambda text: fold(lower(text, language)), any_case),
        ]
        if language and language in VOWEL_MARKS:
            steps.append((partial(without_vowel_marks, language=language), exact))
        found = {}
        for step, (spelled, table) in zip(STEPS, steps, strict=False):
            if len(missing := np.flatnonzero(positions < 0)):
                text = spelled("\n".join(map(words.__getitem__, missing.tolist())))
                positions[missing] = list(map(table.get, text.split("\n"), repeat(-1)))
            found[step] = positions[missing]
        return found

    @cached_property
    def _written(self) -> set[str]:
        return set(self._text.split("\n"))

    @cached_property
    def _filter(self) -> LineFilter:
        return LineFilter(self._needed)

    def _among_needed(self, folded: Sequence[str]) -> list[int]:
        return list(compress(count(), map(self._needed.__contains__, folded)))

    def _folded(self, keys: Sequence[str]) -> list[str]:
        return self._folded_text(_nfc_text(keys)).split("\n") if keys else []

    def _folded_text(self, composed: str) -> str:
        return respell(fold(lower(composed, self.language)), self.language)


def _nfc_text(words: Sequence[str]) -> str:
    """The words in NFC, one a line."""
    text = "\n".join(words)
    if text.count("\n") >= len(words):  # keys held in memory may contain a line feed
        text = "\n".join([word.replace("\n", NO_WORD) for word in words])
    return _composed(text)


def _composed(text: str) -> str:
    """A few lines at a time, since one letter that may need work slows down its whole text."""
    return text if text.isascii() else "".join(map(_nfc, _FEW_LINES.findall(text)))


def _first_positions(text: str, keys: int) -> dict[str, int]:
    return dict(zip(reversed(text.split("\n")), range(keys - 1, -1, -1), strict=False))
