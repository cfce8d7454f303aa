"""Marks of stress, tone and length that a dictionary prints and running text does not.

The same accent is spelling in one language and a reading aid in the next, so the file must tell.
Dictionaries keep a headword in its ordinary spelling and mark it only in its table of forms.
"""

import re
from collections import Counter, defaultdict
from functools import cache
from itertools import compress, filterfalse
from operator import ne
from typing import NamedTuple
from unicodedata import normalize

from probing_data.building.analysis import Entries

SAMPLE_LEMMAS = 500
MIN_SHARE = 0.02  # of the lemmas, whose own form has marks that they lack
MAX_RATIO = 20  # how much commoner a letter of the spelling can be in forms than in lemmas
# Grave, acute, circumflex, tilde, macron, breve, dot above, double grave, inverted breve, dot below
_MARK = "[\u0300-\u0304\u0306\u0307\u030f\u0311\u0323]"
_MARKED_LETTER = re.compile("[^\u0300-\u036f][\u0300-\u036f]+")
_ITALIAN_ENDING = r"(?:[aeiou]\u0300|e\u0301)(?![\w\u0300-\u036f])"
# These two are no part of the spelling, even where the lemmas have them too.
_CYRILLIC_STRESS = re.compile("(?<=[аеёиіїоуыэюяєъ])\u0301", re.IGNORECASE)
_ARABIC_VOWELS = re.compile("[\u064b-\u0652\u0670]")
_KASHMIRI = re.compile("[\u0620\u0672\u06c4]")  # which does write its vowels


class _Habits(NamedTuple):
    """How a dictionary marks its words."""

    spelling: set[str]  # letters with a mark that is spelling, decomposed: `ć` beside a marked `á`
    at_the_end: bool  # Italian dictionaries mark the stress of `pàrlo`, but `parlò` is spelled so


def without_marks(entries: Entries) -> tuple[Entries, list[tuple[str, str]]]:
    """The entries as running text spells them, and each form that changed with its new spelling."""
    text = "\0".join(entries.forms)  # no file that we read has this character
    if text.isascii():
        return entries, []
    habits = _habits(entries)
    plain = _remove(text, habits) if habits else text
    if "\u0301" in plain:
        plain = _CYRILLIC_STRESS.sub("", plain)
    if "\u064e" in plain and not _KASHMIRI.search(plain):
        plain = _ARABIC_VOWELS.sub("", plain)
    if plain == text:
        return entries, []
    old, new = (normalize("NFC", each).split("\0") for each in (text, plain))
    changed = list(compress(zip(old, new, strict=True), map(ne, old, new)))
    return Entries(entries.lemmas, new, entries.analyses), changed


def _habits(entries: Entries) -> _Habits | None:
    """None unless many lemmas are among their own forms only with marks that no lemma has."""
    lemmas = sorted(set(entries.lemmas))
    paradigms = _paradigms(entries, set(lemmas[:: len(lemmas) // SAMPLE_LEMMAS + 1]))
    marked = {
        lemma: form
        for lemma, forms in paradigms.items()
        if lemma not in forms  # else the mark inflects, as in Latvian `māsa` and `māsā`
        for form in sorted(filterfalse(str.isascii, forms))
        if len(form) > len(lemma) and re.sub(_MARK, "", form) == re.sub(_MARK, "", lemma)
    }
    if not marked:
        return None
    in_lemmas = _letter_shares([normalize("NFD", lemma) for lemma in lemmas])
    in_forms = _letter_shares([form for forms in paradigms.values() for form in forms])
    spelling = {x for x, share in in_lemmas.items() if MAX_RATIO * share > in_forms.get(x, 0)}
    added = {form: extra for form in marked.values() if (extra := _letters(form) - spelling)}
    if len(added) < max(3, MIN_SHARE * len(paradigms)):
        return None
    at_the_end = sum(form[-2:] in extra for form, extra in added.items()) > len(added) / 200
    return _Habits(spelling, at_the_end)


def _paradigms(entries: Entries, lemmas: set[str]) -> dict[str, set[str]]:
    """The forms of these lemmas, all decomposed."""
    paradigms = defaultdict(set)
    rows = zip(entries.lemmas, entries.forms, strict=True)
    for lemma, form in compress(rows, map(lemmas.__contains__, entries.lemmas)):
        paradigms[lemma].add(normalize("NFD", form))
    return {normalize("NFD", lemma): forms for lemma, forms in paradigms.items()}


def _letters(word: str) -> set[str]:
    """Each mark of a decomposed word, after its letter."""
    found = _MARKED_LETTER.findall(word.lower())
    return {each[0] + mark for each in found for mark in re.findall(_MARK, each)}


def _letter_shares(words: list[str]) -> dict[str, float]:
    counts = Counter(letter for word in words for letter in _letters(word))
    return {letter: count / len(words) for letter, count in counts.items()}


def _remove(text: str, habits: _Habits) -> str:
    @cache
    def plain(letter: str) -> str:
        base = letter[0].lower()
        return re.sub(
            _MARK, lambda mark: mark[0] if base + mark[0] in habits.spelling else "", letter
        )

    spared = "" if habits.at_the_end else f"(?!{_ITALIAN_ENDING})"
    pieces = re.split(f"{spared}({_MARKED_LETTER.pattern})", normalize("NFD", text))
    pieces[1::2] = map(plain, pieces[1::2])
    return normalize("NFC", "".join(pieces))
