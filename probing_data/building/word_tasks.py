"""The type-level tasks: words with no sentence around them."""

from collections.abc import Callable
from functools import cache

import numpy as np

from probing_data.building.analysis import Analysis, agreed_label, length_label
from probing_data.building.candidates import Candidates, sample_candidates
from probing_data.building.grouping import numbered
from probing_data.building.lexicon import Lexicon, Part
from probing_data.building.pairs import odd_feature_pairs, shared_feature_pairs
from probing_data.building.pseudowords import pseudoword_rows
from probing_data.building.sampling import sample
from probing_data.chance import Chance
from probing_data.rows import make_task
from probing_data.task import Task, word_input_type


def build_word_task(lexicon: Lexicon, task: str, suite: str, seed: int) -> Task:
    """A task has its own random stream, so it does not depend on which others are built."""
    chance = Chance(task, seed)
    if task == "pseudoword":
        rows = sample(pseudoword_rows(lexicon, chance), chance)
    else:
        label_of = cache(lambda analyses: agreed_label(analyses, task))
        splits = [_candidates(part, task, label_of, chance) for part in lexicon.parts]
        rows = sample_candidates(splits, chance)
    return make_task(task, suite, rows, word_input_type(task))


def _candidates(
    part: Part, task: str, label_of: Callable[[frozenset[Analysis]], str | None], chance: Chance
) -> Candidates:
    if task == "odd-feature":
        return odd_feature_pairs(part, part.pairable, chance)
    if task == "shared-feature":
        return shared_feature_pairs(part, chance)
    if task == "word-length":
        kinds = part.lengths
        of_kinds: list[str | None] = list(map(length_label, range(kinds.max(initial=0) + 1)))
    else:
        kinds, of_kinds = part.kinds, list(map(label_of, part.analyses))
    labels, codes = numbered(of_kinds)
    return Candidates(part.forms, np.arange(len(kinds))[None], codes[kinds], labels)
