"""As many pairs in one direction as in the other, so that a liking for one form gains nothing."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from typing import TypeAlias

from probing_data.chance import lot
from probing_data.minimal_pairs.pair import MinimalPair
from probing_data.spelling import caseless

Couple: TypeAlias = tuple[MinimalPair, MinimalPair]
Direction: TypeAlias = tuple[object, object]


def balanced(
    pairs: Iterable[MinimalPair], frequencies: Mapping[str, int], most: int, seed: int
) -> tuple[MinimalPair, ...]:
    """Up to `most` pairs, in their given order, each matched with one in the opposite direction.

    `is` against `are` is matched with `are` against `is`. Of what is left, a pair whose right form
    is the commoner one is matched with a pair whose wrong form is.
    """

    def by_forms(pair: MinimalPair) -> Direction:
        right, wrong = map(caseless, pair.forms)
        return (pair.value, right), (pair.other_value, wrong)

    def by_frequency(pair: MinimalPair) -> Direction:
        right, wrong = (frequencies.get(form, 0) for form in map(caseless, pair.forms))
        wrong = wrong or right  # of a form from a dictionary, nothing is known
        return (pair.value, right > wrong), (pair.other_value, wrong > right)

    given = list(pairs)
    shuffled = sorted(given, key=lambda each: lot(each.bad, seed))
    exact, rest = _couples(shuffled, by_forms)
    couples = exact + _couples(rest, by_frequency)[0]
    couples.sort(key=lambda couple: lot(couple[0].good, seed))
    kept = {each for couple in couples[: most // 2] for each in couple}
    return tuple(each for each in given if each in kept)


def _couples(
    pairs: list[MinimalPair], direction: Callable[[MinimalPair], Direction]
) -> tuple[list[Couple], list[MinimalPair]]:
    """Those that find an opposite, and the rest."""
    couples = []
    waiting = defaultdict[Direction, list[MinimalPair]](list)
    for pair in pairs:
        start, end = direction(pair)
        if opposites := waiting[end, start]:
            couples.append((opposites.pop(0), pair))
        else:
            waiting[start, end].append(pair)
    return couples, [each for rest in waiting.values() for each in rest]
