"""The two contrastive tasks. They use only words with one reading, so that a label is certain."""

from collections.abc import Iterator
from functools import cache
from itertools import chain, islice
from typing import NamedTuple

from probing_data.building.analysis import FEATURES, Analysis
from probing_data.building.lexicon import Part
from probing_data.chance import Chance
from probing_data.rows import Cells

LEMMA = "Lemma"
PARTNERS = 6


class Reading(NamedTuple):
    form: str
    lemma: str
    analysis: Analysis


def readings(part: Part) -> list[Reading]:
    """Enough words to pair: the preferred ones, and as many other forms of their lemmas."""
    clear = (word for word in part.words if len(word.analyses) == 1)
    preferred = list(islice(clear, 2 * part.size))
    lemmas = {word.lemma for word in preferred}
    related = islice((word for word in clear if word.lemma in lemmas), 2 * part.size)
    return [
        Reading(form, lemma, analysis)
        for form, lemma, (analysis,) in chain(preferred, related)
        if lemma and analysis.features
    ]


def odd_feature_rows(part: Part, chance: Chance) -> Iterator[Cells]:
    """Each word with the last one before it that is the same but for one feature, or its lemma."""
    gaps = cache(_gaps)
    last: dict[object, Reading] = {}
    for word in readings(part):
        if (other := last.get(word.analysis)) and other.lemma != word.lemma:
            yield _row(word, other, LEMMA, chance)
        last[word.analysis] = word
        for label, rest in gaps(word.analysis):
            key = word.lemma, rest
            if (other := last.get(key)) and other.analysis.features != word.analysis.features:
                yield _row(word, other, label, chance)
            last[key] = word


def shared_feature_rows(part: Part, chance: Chance) -> Iterator[Cells]:
    """Each word with a few random others, and with another form of its lemma."""
    candidates = readings(part)
    paradigms: dict[str, list[Reading]] = {}
    for word in candidates:
        paradigms.setdefault(word.lemma, []).append(word)
    preferred = candidates[: part.size]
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
