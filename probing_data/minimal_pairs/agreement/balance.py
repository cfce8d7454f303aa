"""As many pairs in one direction as in the other, so that a liking for one form gains nothing."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from typing import TypeAlias

from probing_data.chance import lot
from probing_data.minimal_pairs.agreement.contrasts import Contrast
from probing_data.minimal_pairs.pair import MinimalPair

Couple: TypeAlias = tuple[Contrast, Contrast]
Direction: TypeAlias = tuple[object, object]


def balanced(
    contrasts: Iterable[Contrast], frequencies: Mapping[str, int], most: int, seed: int
) -> tuple[MinimalPair, ...]:
    """Up to `most` pairs, in their given order, each matched with one in the opposite direction.

    `is` against `are` is matched with `are` against `is`. Of what is left, a pair whose right form
    is the commoner one is matched with a pair whose wrong form is.
    """

    def by_forms(contrast: Contrast) -> Direction:
        right, wrong = contrast.forms
        return (contrast.pair.value, right), (contrast.pair.other_value, wrong)

    def by_frequency(contrast: Contrast) -> Direction:
        right, wrong = (frequencies.get(form, 0) for form in contrast.forms)
        wrong = wrong or right  # of a form from a dictionary, nothing is known
        return (contrast.pair.value, right > wrong), (contrast.pair.other_value, wrong > right)

    given = list(contrasts)
    shuffled = sorted(given, key=lambda each: lot(each.pair.bad, seed))
    exact, rest = _couples(shuffled, by_forms)
    couples = exact + _couples(rest, by_frequency)[0]
    couples.sort(key=lambda couple: lot(couple[0].pair.good, seed))
    kept = {each.pair for couple in couples[: most // 2] for each in couple}
    return tuple(each.pair for each in given if each.pair in kept)


def _couples(
    contrasts: list[Contrast], direction: Callable[[Contrast], Direction]
) -> tuple[list[Couple], list[Contrast]]:
    """Those that find an opposite, and the rest."""
    couples = []
    waiting = defaultdict[Direction, list[Contrast]](list)
    for contrast in contrasts:
        start, end = direction(contrast)
        if opposites := waiting[end, start]:
            couples.append((opposites.pop(0), contrast))
        else:
            waiting[start, end].append(contrast)
    return couples, [each for rest in waiting.values() for each in rest]
