"""Two sentences that differ in one thing, and sets of them."""

from dataclasses import dataclass, field
from typing import Literal, TypeAlias

from probing_data.task import Preview

Feature: TypeAlias = Literal["number", "person", "gender"]  # in which a verb may agree


@dataclass(frozen=True)
class MinimalPair:
    good: str
    bad: str
    cue: tuple[int, int] | None = None  # the characters of `good` that decide, such as the subject
    value: str | None = None  # the cue's class, such as Sing
    other_value: str | None = None  # the class with which `bad` would be right
    distance: int | None = None  # in words, from the cue to the word that differs
    nouns_between: int | None = None
    group: str | None = None  # pairs from one sentence share it, and are not independent
    target: tuple[int, int] | None = None  # the characters of `good` that differ, such as the verb
    phenomenon: str | None = None  # what it tests

    @property
    def forms(self) -> tuple[str, str]:
        """The `target`, and what `bad` has in its place."""
        assert self.target
        start, end = self.target
        return self.good[start:end], self.bad[start : end + len(self.bad) - len(self.good)]


@dataclass(frozen=True)
class PairSet:
    """The pairs of one task."""

    id: str
    name: str
    suite: str  # blimp, treebank or own
    pairs: tuple[MinimalPair, ...]
    skipped: dict[str, int] = field(default_factory=dict)  # how many were left out, by reason
    notes: tuple[str, ...] = ()  # what was assumed in reading or building it
    preview: Preview | None = field(default=None, repr=False, compare=False)  # of its table


@dataclass(frozen=True)
class Cue:
    """A word in its sentence, with the class that decides another word's form."""

    text: str
    span: tuple[int, int]
    value: str
    target: tuple[int, int] | None = None  # the word that agrees with it, if any
    group: str | None = None
