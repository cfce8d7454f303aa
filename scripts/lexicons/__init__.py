"""The sources of the bundled lexicons. Each gives its words from the commonest down."""

from collections.abc import Iterable
from typing import TypeAlias

from wordfreq import available_languages, iter_wordlist
from wordfreq.preprocess import preprocess_text

Readings: TypeAlias = dict[str, set[tuple[str, str]]]
"""For each form, its lemmas with their UniMorph tags."""

ANALYSED_WORDS = 150_000


def spellings(language: str) -> list[str]:
    """All that wordfreq has seen, in lower case."""
    code = "sh" if language == "sr" else language
    return list(iter_wordlist(code)) if code in available_languages() else []


def common_words(language: str) -> list[str]:
    words = [word for word in spellings(language) if word.isalpha() and len(word) > 1]
    return words[:ANALYSED_WORDS]


def by_frequency(entries: Iterable[tuple[str, str, str]], language: str) -> Readings:
    """From full paradigms, the forms that occur in real text."""
    ranks = {word: rank for rank, word in enumerate(spellings(language))}
    readings: Readings = {}
    for lemma, form, tags in entries:
        if form.isalpha() and len(form) > 1:
            readings.setdefault(form, set()).add((lemma, tags))
    ranked = [(ranks.get(preprocess_text(form, language)), form) for form in readings]
    return {form: readings[form] for _, form in sorted(row for row in ranked if row[0] is not None)}


def pairs(table: str) -> dict[str, str]:
    """A mapping written as `theirs=OURS theirs=OURS`."""
    return dict(pair.split("=") for pair in table.split())
