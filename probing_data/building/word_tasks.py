"""The type-level tasks: words with no sentence around them."""

from collections.abc import Callable, Iterable
from functools import cache
from itertools import repeat

import numpy as np

from probing_data.building.analysis import Analysis, agreed_label, length_label
from probing_data.building.lexicon import Lexicon, Part
from probing_data.building.pairs import odd_feature_rows, shared_feature_rows
from probing_data.building.pseudowords import pseudoword_rows
from probing_data.building.sampling import sample
from probing_data.chance import Chance
from probing_data.rows import Cells, make_task
from probing_data.task import InputType, Task, word_input_type


def build_word_task(lexicon: Lexicon, task: str, suite: str, seed: int) -> Task:
    """A task has its own random stream, so it does not depend on which others are built."""
    chance = Chance(task, seed)
    if task == "pseudoword":
        rows = sample(pseudoword_rows(lexicon, chance), chance)
        return make_task(task, suite, rows, InputType.WORD)
    label_of = cache(lambda analyses: agreed_label(analyses, task))
    candidates = (_rows(part, task, label_of, chance) for part in lexicon.parts)
    return make_task(task, suite, sample(candidates, chance), word_input_type(task))


def _rows(
    part: Part, task: str, label_of: Callable[[frozenset[Analysis]], str | None], chance: Chance
) -> Iterable[Cells]:
    if task == "odd-feature":
        return odd_feature_rows(part.pairable, chance)
    if task == "shared-feature":
        return shared_feature_rows(part, chance)
    if task == "word-length":
        kinds = part.lengths
        labels: list[str | None] = list(map(length_label, range(kinds.max(initial=0) + 1)))
    else:
        kinds, labels = part.kinds, list(map(label_of, part.analyses))
    rows: list[Cells] = []
    for label in filter(None, dict.fromkeys(labels)):
        has_it = np.array([each == label for each in labels])[kinds]
        rows += zip(part.forms[np.flatnonzero(has_it)[: part.size]], repeat(label))
    return rows
