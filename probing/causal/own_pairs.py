"""The user's own pairs, each with a marked cue: `The [key] to the cabinets is here.`"""

import re
from dataclasses import replace
from itertools import takewhile
from typing import Any
from unicodedata import category, normalize

from probing_data.errors import InputError
from probing_data.minimal_pairs.choice import PairChoice
from probing_data.minimal_pairs.loading import load_pairs
from probing_data.minimal_pairs.pair import MinimalPair
from probing_data.tables import ColumnQuestion

_MARKED = re.compile(r"\[([^\[\]]+)\]")
_ROW = ("sentence_good", "sentence_bad", "value", "other_value")


def own_pairs(rows: list[Any], feature: str = "number") -> list[MinimalPair]:
    """Each with its cue and target, and all or none with both classes.

    The `feature` chooses among the sets of a file that was saved from a treebank.
    """
    if not rows:
        raise InputError("There are no pairs. Give a CoNLL-U treebank, or pairs with a marked cue.")
    if all(isinstance(row, MinimalPair) for row in rows):
        pairs = list(rows)
    else:
        if all(isinstance(row, list | tuple) and 2 <= len(row) <= len(_ROW) for row in rows):
            rows = [dict(zip(_ROW, row, strict=False)) for row in rows]
        try:
            sets = load_pairs(PairChoice(pairs=rows))
        except ColumnQuestion:  # its answers are options of `pairs`
            raise InputError(
                "This is neither a CoNLL-U treebank nor a table of pairs. Give a treebank, or name "
                "the table's columns sentence_good, sentence_bad and value."
            ) from None
        sets = [each for each in sets if each.id == f"agreement-{feature}"] or sets
        pairs = [pair for each in sets for pair in each.pairs]
    values = {value for pair in pairs for value in (pair.value, pair.other_value) if value}
    complete = []
    for number, pair in enumerate(pairs, 1):
        try:
            complete.append(_with_classes(_with_target(_with_cue(pair)), values))
        except ValueError as problem:
            raise InputError(f"Pair {number:,}: {problem}") from None
    return list(dict.fromkeys(complete))


def _with_cue(pair: MinimalPair) -> MinimalPair:
    """Composed, as a model is given text, with each span still on its characters."""
    good, bad, cue = pair.good, pair.bad, pair.cue
    if not cue:
        if len(marks := list(_MARKED.finditer(good))) != 1:
            raise ValueError(
                "mark one cue in its good sentence with square brackets, as in 'The [keys] are "
                "here', or give its characters as cue_start and cue_end."
            )
        cue = marks[0].start(), marks[0].end() - 2
        good, bad = (_MARKED.sub(r"\1", text) for text in (good, bad))
        pair = replace(pair, target=None)

    def composed(span: tuple[int, int]) -> tuple[int, int]:
        start, end = (len(normalize("NFC", good[:at])) for at in span)
        return start, end

    return replace(
        pair,
        good=normalize("NFC", good),
        bad=normalize("NFC", bad),
        cue=composed(cue),
        target=pair.target and composed(pair.target),
    )


def _with_target(pair: MinimalPair) -> MinimalPair:
    """The whole words in which the sentences differ."""
    assert pair.cue
    good, bad = pair.good, pair.bad
    start = _shared(good, bad)
    end = len(good) - _shared(good[start:][::-1], bad[start:][::-1])
    if pair.target and pair.target[0] <= start and end <= pair.target[1]:
        start, end = pair.target
    elif " " in good:
        start -= _letters(good[:start][::-1])
        end += _letters(good[end:])
    if good == bad or (start < pair.cue[1] and pair.cue[0] < end):
        raise ValueError(
            "its sentences must differ in one place, such as the verb, and have the same cue."
        )
    return replace(pair, target=(start, end))


def _with_classes(pair: MinimalPair, values: set[str]) -> MinimalPair:
    if not values:
        return pair
    others = {pair.other_value} if pair.other_value else values - {pair.value}
    if not pair.value or len(others) != 1 or pair.value in others:
        raise ValueError(
            "it needs a value, its cue's class. Unless the pairs have just two classes, it also "
            "needs an other_value, with which its bad sentence would be right."
        )
    return replace(pair, other_value=others.pop())


def _shared(one: str, other: str) -> int:
    """How many characters both start with."""
    return len(list(takewhile(lambda two: two[0] == two[1], zip(one, other, strict=False))))


def _letters(text: str) -> int:
    return len(list(takewhile(lambda each: category(each)[0] in "LMN", text)))
