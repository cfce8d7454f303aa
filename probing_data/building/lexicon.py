"""A language's words, each with all its readings, dealt into the three splits."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple, TypeAlias
from unicodedata import normalize

from probing_data.building.analysis import Analysis
from probing_data.building.sampling import split_of
from probing_data.chance import Chance
from probing_data.task import caseless

Entry: TypeAlias = tuple[str, str, tuple[Analysis, ...]]
"""A lemma, one of its forms, and what that form may be."""

# One word: it has a letter, and no space, digit, or mark that sources use for notes.
_WORD = re.compile(r"(?=.*[^\W\d_])[^\s\d\"*,/;()\[\]?|_]{1,100}")


class Word(NamedTuple):
    form: str
    lemma: str | None  # none where the form belongs to several
    analyses: frozenset[Analysis]


@dataclass(frozen=True)
class Lexicon:
    splits: tuple[list[Word], ...]  # the words to prefer come first
    spellings: frozenset[str]  # every word known to be real, caseless


def make_lexicon(entries: Iterable[Entry], ranks: Mapping[str, int], seed: int) -> Lexicon:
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
    forms = Chance("words", seed).shuffled(sorted(words))
    if ranks:
        forms.sort(key=lambda form: ranks.get(caseless(form), len(ranks)))
    splits: tuple[list[Word], ...] = ([], [], [])
    for form in forms:
        if (home := homes[caseless(form)]) is not None:
            splits[home].append(words[form])
    return Lexicon(splits, frozenset([*homes, *ranks]))


def rank(words: Iterable[str]) -> dict[str, int]:
    """The ranks of words that come in order of frequency."""
    return {word: place for place, word in enumerate(dict.fromkeys(map(caseless, words)))}
