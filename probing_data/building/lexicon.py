"""A language's words, each with all its readings, dealt into the three splits.

Sources have millions of forms, so words are held as columns of numbers.
"""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import filterfalse, repeat
from unicodedata import is_normalized, normalize

import numpy as np

from probing_data.building.analysis import Analysis, Entries, Entry
from probing_data.building.grouping import SEVERAL, Groups, Numbers, Texts, array, numbered
from probing_data.building.sampling import split_of
from probing_data.chance import Chance
from probing_data.spelling import caseless
from probing_data.task import SIZES

# One word: it has a letter, and no space, digit, or mark that sources use for notes.
_WORD = re.compile(r"(?=.*[^\W\d_])[^\s\d\"*,/;()\[\]?|_]{1,100}")


@dataclass(frozen=True)
class Part:
    """The words of one split. Those to prefer come first."""

    forms: Texts
    lengths: Numbers
    lemmas: Numbers
    kinds: Numbers  # positions in `analyses`
    analyses: Sequence[frozenset[Analysis]]  # a language has few different sets
    size: int  # the rows to aim at

    def with_one_reading(self, words: Numbers) -> Numbers:
        """Those of the positions whose word has one lemma and one analysis, with some feature."""
        kinds, kind_of = np.unique(self.kinds[words], return_inverse=True)
        sets = [self.analyses[kind] for kind in kinds.tolist()]
        is_clear = np.array([len(x) == 1 and bool(next(iter(x)).features) for x in sets], np.bool_)
        return words.compress(is_clear[kind_of] & (self.lemmas[words] != SEVERAL))

    @cached_property
    def pairable(self) -> Numbers:
        """Enough words to pair: the preferred ones, and as many other forms of their lemmas."""
        is_clear = np.array([len(each) == 1 for each in self.analyses], dtype=np.bool_)
        preferred, rest = np.split(np.flatnonzero(is_clear[self.kinds]), [2 * self.size])
        related = rest[np.isin(self.lemmas[rest], self.lemmas[preferred])]
        return self.with_one_reading(np.concatenate([preferred, related[: 2 * self.size]]))


@dataclass(frozen=True)
class Lexicon:
    parts: list[Part]  # train, dev and test
    spellings: list[str]  # every word known to be real, caseless and sorted
    bundles: list[tuple[tuple[Analysis, ...], int]]  # with how many entries have each, used or not
    left_out: dict[str, int]  # forms, by reason

    def count_readings(self) -> Counter[frozenset[Analysis]]:
        """How many words have each set of analyses."""
        kinds = np.concatenate([part.kinds for part in self.parts])
        counts = Counter[frozenset[Analysis]]()
        for analyses, words in zip(
            self.parts[0].analyses, np.bincount(kinds).tolist(), strict=False
        ):
            counts[analyses] += words
        return +counts


def make_lexicon(
    entries: Entries,
    ranks: dict[str, int],
    seed: int,
    single_words: Collection[str] = (),
    own_splits: Sequence[Collection[Entry]] = (),
) -> Lexicon:
    """A lemma has one split. A form whose lemmas fall in different splits is left out.

    `ranks` gives caseless words their place by frequency, from 0. A form with a space is a phrase,
    unless it is among the `single_words`. With `own_splits`, a lemma goes to the first of them
    that has it, and keeps only the forms that occur there.
    """
    lemmas, lemma_of = numbered(entries.lemmas)
    keys = (caseless(normalize("NFC", lemma)) for lemma in lemmas)
    if own_splits:
        first = _first_splits((caseless(lemma) for lemma, _, _ in each) for each in own_splits)
        splits = array(first[key] for key in keys)
    else:
        splits = array(split_of(key, seed) for key in keys)
    # Words are in sorted order, so that the order of a file's lines decides nothing.
    words, unusable = _words(entries.forms, single_words)
    forms = words.texts.tolist()
    spellings = _spellings(forms)
    homes = spellings.spread(spellings.agreed(words.agreed(splits[lemma_of])))
    divided, elsewhere = homes == SEVERAL, np.zeros(len(homes), np.bool_)
    if own_splits:
        first = _first_splits((form for _, form, _ in each) for each in own_splits)
        elsewhere = ~divided & (homes != array(first[form] for form in forms))
    # Readers parse each bundle once, and its identity is far quicker to hash than its analyses.
    identities, bundle_of = numbered(map(id, entries.analyses))
    rows = np.empty(len(identities), np.intp)
    rows[bundle_of] = np.arange(len(bundle_of))
    bundles = [entries.analyses[row] for row in rows.tolist()]
    analyses, kinds = _kinds(words, bundles, bundle_of)
    columns = array(map(len, forms)), words.agreed(lemma_of), kinds

    known = spellings.texts.tolist()
    places = np.zeros_like(homes)
    if ranks:
        places = spellings.spread(array(map(ranks.get, known, repeat(len(ranks)))))
    parts, chance = [], Chance("words", seed)
    for split, size in enumerate(SIZES):
        members = np.flatnonzero((homes == split) & ~elsewhere)
        draws = np.fromiter(iter(chance.random, None), np.float64, len(members))
        members = members[np.lexsort((draws, places[members]))]
        lengths, own_lemmas, own_kinds = (column[members] for column in columns)
        parts.append(Part(words.texts[members], lengths, own_lemmas, own_kinds, analyses, size))
    phrases = sum(" " in form and form not in single_words for form in unusable)
    left_out = {
        "forms of several words": phrases,
        "forms that are no word: with digits or signs, or with no letter": len(unusable) - phrases,
        "forms whose lemmas fall in different splits": int(divided.sum()),
        "dev and test forms whose lemma is in an earlier split": int(elsewhere.sum()),
    }
    counts = list(zip(bundles, np.bincount(bundle_of).tolist(), strict=True))
    return Lexicon(parts, sorted([*known, *ranks]) if ranks else known, counts, left_out)


def _first_splits(splits: Iterable[Iterable[str]]) -> dict[str, int]:
    return {text: split for split, texts in reversed([*enumerate(splits)]) for text in texts}


def _words(written: list[str], single_words: Collection[str]) -> tuple[Groups, set[str]]:
    """The forms that are words, and the others."""
    is_composed = is_normalized("NFC", " ".join(written))
    forms = written if is_composed else [normalize("NFC", form) for form in written]
    unusable = {
        form
        for form in set(filterfalse(str.isalpha, forms))
        if not _WORD.fullmatch(form.replace(" ", "") if form in single_words else form)
    }
    rows = range(len(forms))
    usable = (at for at in rows if forms[at] not in unusable) if unusable else rows
    return Groups(forms, usable), unusable


def _spellings(forms: list[str]) -> Groups:
    # Most forms are their own spelling, and need no copy.
    spellings = [form if (spelling := caseless(form)) == form else spelling for form in forms]
    return Groups(spellings, range(len(spellings)))


def _kinds(
    words: Groups, bundles: list[tuple[Analysis, ...]], bundle_of: Numbers
) -> tuple[list[frozenset[Analysis]], Numbers]:
    """The sets of analyses that occur, and which one each word has over all its entries."""
    kinds = words.agreed(bundle_of)
    mixed = np.flatnonzero(kinds == SEVERAL)
    mixes, mix_of = numbered(words.values(bundle_of, mixed))
    kinds[mixed] = len(bundles) + mix_of
    merged = [tuple(each for bundle in mix for each in bundles[bundle]) for mix in mixes]
    return list(map(frozenset, bundles + merged)), kinds
