"""Telling the user what the builder left out of a source, and why."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import TypeAlias

from probing_data.building.analysis import FEATURES, GRAMMAR_TASKS, POSSESSOR_GENDER, Analysis
from probing_data.task import Task

Counted: TypeAlias = Collection[tuple[Collection[Analysis], int]]
"""Sets of analyses, each with the number of words that have it."""

AMBIGUOUS = "\t"  # in place of a label, none of which has a tab
MAX_LISTED = 30
MAX_NAME_CHARACTERS = 40


@dataclass(frozen=True)
class Census:
    given: Counted  # in the source
    usable: Counted  # of the words that tasks can draw on
    left_out: Mapping[str, int]  # of every task, by reason

    def lack(self, task: str) -> str | None:
        """The reason to skip a task about a feature that nothing in the source has."""
        if task not in FEATURES or task in self._features:
            return None
        if task == "gender" and POSSESSOR_GENDER in self._features:
            return "the source gives it only for possessed words, where it may be the possessor's"
        return "the source has no tag that we know for it"

    def notes(self, tasks: Iterable[Task]) -> list[str]:
        """What is missing from all the tasks, and then from single ones."""
        notes = [f"Left out: {why} ({count:,})." for why, count in self.left_out.items() if count]
        classes = {task: self._classes(task) for task in GRAMMAR_TASKS if not self.lack(task)}
        if ambiguous := +Counter({task: each.pop(AMBIGUOUS, 0) for task, each in classes.items()}):
            notes.append(
                f"Left out of a task, as their readings disagree on it: {_listed(ambiguous)}."
            )
        for task in tasks:
            used = set(task.train.labels)
            if rare := {x: n for x, n in classes.get(task.id, {}).items() if x not in used}:
                notes.append(rare_note(task.id, rare))
        if possessed := self._features[POSSESSOR_GENDER]:
            notes.append(f"Not used: genders that may be a possessor's ({possessed:,}).")
        named = {*FEATURES, POSSESSOR_GENDER}
        if unused := {tag: count for tag, count in self._features.items() if tag not in named}:
            notes.append(f"Tags that no task uses, or that we do not know: {_listed(unused)}.")
        return notes

    @cached_property
    def _features(self) -> Counter[str]:
        counts = Counter[str]()
        for analyses, words in self.given:
            for feature in {feature for each in analyses for feature, _ in each.features}:
                counts[feature] += words
        return counts

    def _classes(self, task: str) -> Counter[str]:
        """The usable words of each class."""
        classes = Counter[str]()
        for analyses, words in self.usable:
            label, *others = {analysis.label(task) for analysis in analyses}
            if label := AMBIGUOUS if others else label:
                classes[label] += words
        return classes


def rare_note(task: str, classes: Mapping[str, int]) -> str:
    return f"Left out of {task}, as too rare in a split: {_listed(classes)}."


def marks_note(name: str, changed: Collection[tuple[str, str]]) -> str:
    marked, plain = min(changed)
    return (
        f"{name}: removed dictionary marks, which running text lacks, from {len(set(changed)):,} "
        f"forms ({marked[:MAX_NAME_CHARACTERS]} is now {plain[:MAX_NAME_CHARACTERS]})."
    )


def _listed(counts: Mapping[str, int]) -> str:
    ordered = sorted(counts, key=lambda name: (-counts[name], name))
    shown = ", ".join(f"{x[:MAX_NAME_CHARACTERS]} ({counts[x]:,})" for x in ordered[:MAX_LISTED])
    return f"{shown} and {len(ordered) - MAX_LISTED:,} more" if ordered[MAX_LISTED:] else shown
