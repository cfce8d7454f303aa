"""Minimal pairs of subject–verb agreement, built from any treebank."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from probing_data.bulk import in_bulk
from probing_data.errors import InputError
from probing_data.inputs import Inputs, read_inputs
from probing_data.minimal_pairs.agreement.balance import balanced
from probing_data.minimal_pairs.agreement.contrasts import (
    Contrasts,
    NoAgreementError,
    find_contrasts,
)
from probing_data.minimal_pairs.agreement.treebank import Treebank
from probing_data.minimal_pairs.agreement.words import FEATURES, Feature
from probing_data.minimal_pairs.pair import PairSet

MAX_PAIRS = 1000  # of one feature, as in each of BLiMP's sets


@in_bulk()
def build_pairs(
    sources: Sequence[Path] | Inputs,
    features: Iterable[Feature] = FEATURES,
    *,
    seed: int = 0,
    max_pairs: int = MAX_PAIRS,
) -> list[PairSet]:
    """A set for each of the `features` in which verbs agree, with the id `agreement-FEATURE`.

    `sources` are CoNLL-U files, and perhaps UniMorph files with more forms of the verbs. `seed`
    decides which pairs stay, of up to `max_pairs` a set. The first set's notes say why a feature
    has none.
    """
    treebank = read_treebank(sources)
    sets, lacks = [], []
    for feature in features:
        try:
            contrasts = find_contrasts(treebank, feature)
            sets.append(pair_set(treebank, feature, contrasts, max_pairs, seed))
        except NoAgreementError as lack:
            lacks.append(str(lack))
    if not sets:
        raise InputError(" ".join(lacks))
    return [replace(sets[0], notes=tuple(lacks)), *sets[1:]]


def read_treebank(sources: Sequence[Path] | Inputs) -> Treebank:
    inputs = sources if isinstance(sources, Inputs) else read_inputs(sources)
    for table in inputs.tables.values():
        raise InputError(
            f"{table.name} is neither a CoNLL-U treebank nor a UniMorph file, so no agreement "
            "pairs can be built from it. Leave it out."
        )
    return Treebank(inputs)


def pair_set(
    treebank: Treebank, feature: Feature, contrasts: Contrasts, max_pairs: int, seed: int
) -> PairSet:
    found, skipped = contrasts.found, contrasts.skipped + treebank.left_out
    pairs = balanced((each.pair for each in found), treebank.frequencies, max_pairs, seed)
    is_full = len(pairs) >= max_pairs - 1
    surplus = f"pairs beyond the limit of {max_pairs:,}" if is_full else "pairs with no opposite"
    skipped[f"{surplus}, to balance the directions"] = len(found) - len(pairs)
    reasons = dict((+skipped).most_common())
    if not pairs:
        commonest = "; ".join(f"{why} ({count:,})" for why, count in list(reasons.items())[:4])
        raise NoAgreementError(
            f"Verbs agree in {feature}, but no sound pairs are left. Skipped most often: "
            f"{commonest}. Add more of the treebank, or a UniMorph file with the verbs' forms."
        )
    return PairSet(f"agreement-{feature}", f"Agreement in {feature}", "treebank", pairs, reasons)
