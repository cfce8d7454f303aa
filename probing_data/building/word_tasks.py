"""The type-level tasks: words with no sentence around them."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cache

from probing_data.building.analysis import GRAMMAR_TASKS, agreed_label, length_label
from probing_data.building.lexicon import Lexicon, Part
from probing_data.building.pairs import odd_feature_rows, shared_feature_rows
from probing_data.building.pseudowords import pseudoword_rows
from probing_data.building.sampling import sample
from probing_data.chance import Chance
from probing_data.rows import Cells, make_task
from probing_data.task import Task

WORD_TASKS = (*GRAMMAR_TASKS, "odd-feature", "shared-feature", "word-length", "pseudoword")


def build_word_task(lexicon: Lexicon, task: str, suite: str, seed: int) -> Task:
    """A task has its own random stream, so it does not depend on which others are built."""
    chance = Chance(task, seed)
    if task == "pseudoword":
        return make_task(task, suite, sample(pseudoword_rows(lexicon, chance), chance))
    candidates = (_rows(part, task, chance) for part in lexicon.parts)
    return make_task(task, suite, sample(candidates, chance))


def _rows(part: Part, task: str, chance: Chance) -> Iterable[Cells]:
    if task == "odd-feature":
        return odd_feature_rows(part, chance)
    if task == "shared-feature":
        return shared_feature_rows(part, chance)
    classes: defaultdict[str | None, list[int]] = defaultdict(list)
    if task == "word-length":
        label_of = cache(length_label)
        for position, word in enumerate(part.words):
            classes[label_of(len(word.form))].append(position)
    else:
        for analyses, positions in part.alike.items():
            classes[agreed_label(analyses, task)] += positions[: part.size]
    return [
        (part.words[position].form, label)
        for label, positions in classes.items()
        if label
        for position in sorted(positions)[: part.size]
    ]
