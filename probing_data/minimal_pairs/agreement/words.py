"""A word's features, as agreement sees them."""

from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import TypeAlias, get_args

from probing_data.building.analysis import Analysis
from probing_data.minimal_pairs.pair import Feature as Feature

FEATURES: tuple[Feature, ...] = get_args(Feature)
Features: TypeAlias = Mapping[str, str]

VERBS = {"Verb", "Auxiliary", "Participle"}
NOUNS = {"Noun", "Proper noun"}
NON_STANDARD = {"Typo", "Abbr", "Style", "Foreign"}


@lru_cache(maxsize=4096)
def agreed_features(analyses: tuple[Analysis, ...]) -> Features:
    """Those on which all of a word's analyses agree, with its `pos`."""
    first, *rest = analyses
    shared = first.features.intersection(*(each.features for each in rest))
    return {**dict(shared), "pos": first.pos or ""}


def values_of(analyses: Iterable[Analysis], feature: str) -> set[str]:
    return {value for each in analyses if (value := each.label(feature))}


def conflict(one: Features, other: Features) -> bool:
    """Whether some feature has different values. One that is missing fits any."""
    return any(other.get(feature, value) != value for feature, value in one.items())


def agreement_of(features: Features) -> dict[str, str]:
    return {feature: features[feature] for feature in FEATURES if feature in features}
