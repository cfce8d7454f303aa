"""A probing task in memory."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, TypeAlias

SPLITS = ("train", "dev", "test")
SIZES = (7000, 2000, 1000)  # the rows of each split in the published tasks
OWN = "own"  # the suite of a user's task


class InSentence(NamedTuple):
    """A word in context: the token at `position`, from 0, of a sentence split at spaces."""

    sentence: str
    position: int


Target: TypeAlias = str | InSentence
"""What a model is asked to represent."""


def word_of(target: Target) -> str:
    return target if isinstance(target, str) else target.sentence.split(" ")[target.position]


def quoted(target: Target, context: int | None = None) -> str:
    """A word, or its sentence with the word in [brackets] and `context` tokens on each side."""
    if isinstance(target, str):
        return target
    tokens, at = target.sentence.split(" "), target.position
    tokens[at] = f"[{tokens[at]}]"
    return " ".join(tokens if context is None else tokens[max(0, at - context) : at + context + 1])


@dataclass(frozen=True)
class Split:
    """Rows, held as columns: one column of targets, or two for a contrastive task."""

    columns: tuple[Sequence[Target], ...]
    labels: Sequence[str]


@dataclass(frozen=True)
class Task:
    id: str
    suite: str
    train: Split
    dev: Split
    test: Split
    checksum: str  # equal for equal rows, so that results can be matched

    @property
    def splits(self) -> tuple[Split, Split, Split]:
        return self.train, self.dev, self.test

    @property
    def in_context(self) -> bool:
        return isinstance(self.train.columns[0][0], InSentence)


@dataclass(frozen=True)
class BuiltTasks:
    tasks: list[Task] = field(default_factory=list)
    skipped: dict[str, str] = field(default_factory=dict)  # why, by task id
