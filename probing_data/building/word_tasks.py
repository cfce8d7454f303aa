"""The type-level tasks: words with no sentence around them."""

from collections.abc import Iterable

from probing_data.building.analysis import GRAMMAR_TASKS, agreed_label, length_label
from probing_data.building.lexicon import Lexicon, Word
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
    candidates = (_rows(words, task, chance) for words in lexicon.splits)
    return make_task(task, suite, sample(candidates, chance))


def _rows(words: list[Word], task: str, chance: Chance) -> Iterable[Cells]:
    if task == "odd-feature":
        return odd_feature_rows(words, chance)
    if task == "shared-feature":
        return shared_feature_rows(words, chance)
    if task == "word-length":
        return [(form, length_label(form)) for form, _, _ in words]
    labels = {analyses: agreed_label(analyses, task) for analyses in {word[2] for word in words}}
    return [(form, label) for form, _, analyses in words if (label := labels[analyses])]
