"""The two contrastive tasks. They use only words with one reading, so that a label is certain."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from typing import TypeAlias

from probing_data.building.analysis import FEATURES, Analysis
from probing_data.building.lexicon import Part, Reading
from probing_data.chance import Chance
from probing_data.rows import Cells

Gap: TypeAlias = frozenset[tuple[str, str | None]]

LEMMA = "Lemma"
PARTNERS = 6


def odd_feature_rows(words: Iterable[Reading], chance: Chance) -> Iterator[Cells]:
    """Each word with the last one before it that is the same but for one feature, or its lemma."""
    last: dict[Analysis, Reading] = {}
    # For each analysis with one feature left blank, the last word of each lemma.
    last_by_gap: defaultdict[Gap, dict[int, Reading]] = defaultdict(dict)
    gaps = cache(lambda analysis: [(label, last_by_gap[gap]) for label, gap in _gaps(analysis)])
    for word in words:
        _, lemma, analysis = word
        if (other := last.get(analysis)) and other.lemma != lemma:
            yield _row(word, other, LEMMA, chance)
        last[analysis] = word
        for label, of_lemma in gaps(analysis):
            if (other := of_lemma.get(lemma)) and other.analysis.features != analysis.features:
                yield _row(word, other, label, chance)
            of_lemma[lemma] = word


def shared_feature_rows(part: Part, chance: Chance) -> Iterator[Cells]:
    """Each word with a few random others, and with another form of its lemma."""
    paradigms: dict[int, list[Reading]] = {}
    for word in part.pairable:
        paradigms.setdefault(word.lemma, []).append(word)
    preferred = part.pairable[: part.size]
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


def _gaps(analysis: Analysis) -> list[tuple[str, Gap]]:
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
