"""A language's words, each with all its readings, dealt into the three splits."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, cached_property
from typing import NamedTuple, TypeAlias
from unicodedata import normalize

from probing_data.building.analysis import Analysis
from probing_data.building.sampling import split_of
from probing_data.chance import Chance
from probing_data.task import SIZES, caseless

Entry: TypeAlias = tuple[str, str, tuple[Analysis, ...]]
"""A lemma, one of its forms, and what that form may be."""

# One word: it has a letter, and no space, digit, or mark that sources use for notes.
_WORD = re.compile(r"(?=.*[^\W\d_])[^\s\d\"*,/;()\[\]?|_]{1,100}")


class Word(NamedTuple):
    form: str
    lemma: str | None  # none where the form belongs to several
    analyses: frozenset[Analysis]


@dataclass(frozen=True)
class Part:
    """The words of one split."""

    words: list[Word]  # those to prefer come first
    size: int  # the rows to aim at

    @cached_property
    def alike(self) -> dict[frozenset[Analysis], list[int]]:
        """The positions of the words with the same analyses, which get the same labels."""
        positions = defaultdict(list)
        for position, word in enumerate(self.words):
            positions[word.analyses].append(position)
        return positions


@dataclass(frozen=True)
class Lexicon:
    parts: list[Part]  # train, dev and test
    spellings: list[str]  # every word known to be real, caseless and sorted


def make_lexicon(entries: Iterable[Entry], ranks: dict[str, int], seed: int) -> Lexicon:
    """A lemma has one split. A form whose lemmas fall in different splits is left out.

    `ranks` gives caseless words their place by frequency, from 0.
    """
    split_of_lemma = cache(lambda lemma: split_of(caseless(normalize("NFC", lemma)), seed))
    as_set = cache(frozenset[Analysis])  # a language has few different sets, so words share them
    words: dict[str, Word] = {}
    homes: dict[str, int | None] = {}
    for lemma, written, analyses in entries:
        form = normalize("NFC", written)
        if not form.isalpha() and not _WORD.fullmatch(form):
            continue
        if known := words.get(form):
            lemmas = lemma if lemma == known.lemma else None
            words[form] = Word(form, lemmas, as_set(known.analyses.union(analyses)))
        else:
            words[form] = Word(form, lemma, as_set(analyses))
        spelling, split = caseless(form), split_of_lemma(lemma)
        if homes.setdefault(spelling, split) != split:
            homes[spelling] = None

    # Sorted first, so that the order of a file's lines decides nothing.
    parts = [Part([], size) for size in SIZES]
    for form in sorted(words):
        if (home := homes[caseless(form)]) is not None:
            parts[home].words.append(words[form])
    chance = Chance("words", seed)
    for part in parts:
        part.words[:] = chance.shuffled(part.words)
        if ranks:
            part.words.sort(key=lambda word: ranks.get(caseless(word.form), len(ranks)))
    return Lexicon(parts, sorted(homes | ranks))


def rank(words: Iterable[str]) -> dict[str, int]:
    """The ranks of words that come in order of frequency."""
    return {word: place for place, word in enumerate(dict.fromkeys(map(caseless, words)))}
