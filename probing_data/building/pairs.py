"""The two contrastive tasks. They use only words with one reading, so that a label is certain."""

from collections import defaultdict
from collections.abc import Hashable
from itertools import chain, count

import numpy as np

from probing_data.building.analysis import FEATURES, Analysis, Features
from probing_data.building.candidates import Candidates
from probing_data.building.grouping import Numbers, array, numbered
from probing_data.building.lexicon import Part
from probing_data.chance import Chance

LEMMA = "Lemma"
LABELS = (LEMMA, *(feature.capitalize() for feature in FEATURES))
PARTNERS = 6
_CODES = {feature: code for code, feature in enumerate(FEATURES, 1)}  # positions in LABELS


def odd_feature_pairs(part: Part, words: Numbers, chance: Chance) -> Candidates:
    """Each word with the last one before it that is the same but for one feature, or its lemma.

    `words` are positions in the `part`, of words with one reading.
    """
    kinds, kind_of = np.unique(part.kinds[words], return_inverse=True)
    analyses = [analysis for kind in kinds.tolist() for analysis in part.analyses[kind]]
    features, lemmas = numbered(each.features for each in analyses)[1][kind_of], part.lemmas[words]
    gaps, codes = _gaps(analyses)
    # A word has an entry for each of its gaps. Entries with equal keys are the same but for that.
    word, slot = np.nonzero((gaps >= 0)[kind_of])
    gap, code = gaps[kind_of[word], slot], codes[kind_of[word], slot]
    key = np.where(slot > 0, lemmas[word], 0) * gaps.size + gap
    order = key.argsort(kind="stable")
    repeats = key[order[1:]] == key[order[:-1]]
    last = word.copy()
    last[order[1:][repeats]] = word[order[:-1][repeats]]
    differ = (lemmas[word] != lemmas[last]) | (features[word] != features[last])
    pairs = words[word[differ]], words[last[differ]]
    return _candidates(part, *pairs, code[differ], chance.draws(int(differ.sum())))


def shared_feature_pairs(part: Part, chance: Chance) -> Candidates:
    """Each word with a few random others, and with another form of its lemma."""
    words, random = part.pairable, chance.random
    of_kind = [next(iter(each)).features if each else frozenset() for each in part.analyses]
    features = [of_kind[kind] for kind in part.kinds[words].tolist()]
    lemmas = part.lemmas[words].tolist()
    paradigms = defaultdict(list)
    for word, lemma in enumerate(lemmas):
        paradigms[lemma].append(word)
    pairs: dict[tuple[int, int], int] = {}  # each with its label
    draws = []
    for word, (lemma, own) in enumerate(zip(lemmas[: part.size], features, strict=False)):
        others = [int(random() * word) for _ in range(PARTNERS)]
        for other in [*others, chance.pick(paradigms[lemma])]:
            code = shared_feature(own, features[other], lemma == lemmas[other])
            if code is not None and (other, word) not in pairs and (word, other) not in pairs:
                pairs[word, other] = code
                draws.append(random())
    first, second = words[array(chain.from_iterable(pairs))].reshape(-1, 2).T
    return _candidates(part, first, second, array(pairs.values()), draws)


def shared_feature(one: Features, other: Features, same_lemma: bool) -> int | None:
    """The one thing that two words have in common, if it is one, as its position in `LABELS`."""
    shared = one & other
    if same_lemma:
        return None if shared else 0
    if len(shared) != 1 or one == other:
        return None
    ((feature, _),) = shared
    return _CODES.get(feature)


def _gaps(analyses: list[Analysis]) -> tuple[Numbers, Numbers]:
    """A row for each analysis: a number for all of it, then one for it less each feature's value.

    The rows are filled up with -1. The second table has the label of what is left out.
    """
    numbers: defaultdict[Hashable, int] = defaultdict(count().__next__)
    gaps, codes = np.full((2, len(analyses), len(LABELS)), -1)
    for row, analysis in enumerate(analyses):
        gaps[row, 0], codes[row, 0] = numbers[analysis], 0
        named = sorted(each for each in analysis.features if each[0] in _CODES)
        for slot, (feature, value) in enumerate(named, 1):
            gaps[row, slot] = numbers[feature, analysis.pos, analysis.features - {(feature, value)}]
            codes[row, slot] = _CODES[feature]
    return gaps, codes


def _candidates(
    part: Part, one: Numbers, other: Numbers, codes: Numbers, draws: list[float]
) -> Candidates:
    # The rarer word must not always come first.
    words = np.where(np.less(draws, 0.5), [one, other], [other, one])
    return Candidates(part.forms, words, codes, LABELS)
