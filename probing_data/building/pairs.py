"""The two contrastive tasks. They use only words with one reading, so that a label is certain."""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from probing_data.building.analysis import FEATURES, Analysis
from probing_data.building.lexicon import Word
from probing_data.chance import Chance
from probing_data.rows import Cells

LEMMA = "Lemma"
PAIRED_WORDS = 12_000  # in a split: enough for its rows
PARTNERS = 4


class Reading(NamedTuple):
    form: str
    lemma: str
    analysis: Analysis


def readings(words: Sequence[Word]) -> list[Reading]:
    return [
        Reading(form, lemma, analysis)
        for form, lemma, analyses in words
        if lemma and len(analyses) == 1
        for analysis in analyses
        if analysis.features
    ]


def odd_feature_rows(words: Sequence[Word], chance: Chance) -> Iterator[Cells]:
    """Each word with the last one before it that is the same but for one feature, or its lemma."""
    gaps = cache(_gaps)
    last: dict[object, Reading] = {}
    for word in readings(words):
        if (other := last.get(word.analysis)) and other.lemma != word.lemma:
            yield _row(word, other, LEMMA, chance)
        last[word.analysis] = word
        for label, rest in gaps(word.analysis):
            key = word.lemma, rest
            if (other := last.get(key)) and other.analysis.features != word.analysis.features:
                yield _row(word, other, label, chance)
            last[key] = word


def shared_feature_rows(words: Sequence[Word], chance: Chance) -> Iterator[Cells]:
    """Each word with a few random others, and with another form of its lemma."""
    candidates = readings(words)
    paradigms: dict[str, list[Reading]] = {}
    for word in candidates:
        paradigms.setdefault(word.lemma, []).append(word)
    preferred = candidates[:PAIRED_WORDS]
    seen = set()
    for position, word in enumerate(preferred):
        others = [preferred[int(chance.random() * position)] for _ in range(PARTNERS)]
        for other in [*others, chance.pick(paradigms[word.lemma])]:
            label = shared_feature(word, other)
            if label and (pair := frozenset((word.form, other.form))) not in seen:
                seen.add(pair)
                yield _row(word, other, label, chance)


def shared_feature(one: Reading, other: Reading) -> str | None:
    """The one thing that the words have in common, if it is one. Part of speech does not count."""
    shared = one.analysis.features & other.analysis.features
    if one.lemma == other.lemma:
        return None if shared else LEMMA
    if len(shared) != 1 or one.analysis.features == other.analysis.features:
        return None
    ((feature, _),) = shared
    return feature.capitalize() if feature in FEATURES else None


def _gaps(analysis: Analysis) -> list[tuple[str, frozenset[tuple[str, str | None]]]]:
    """For each feature, its name and the analysis with that feature's value left blank."""
    whole = analysis.features | {("pos", analysis.pos)}
    return [
        (feature.capitalize(), whole - {(feature, value)} | {(feature, None)})
        for feature, value in sorted(analysis.features)
        if feature in FEATURES
    ]


def _row(one: Reading, other: Reading, label: str, chance: Chance) -> Cells:
    # The rarer word must not always come first.
    return (one.form, other.form, label) if chance.random() < 0.5 else (other.form, one.form, label)
