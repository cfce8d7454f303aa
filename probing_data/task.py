"""A probing task in memory."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple, TypeAlias
from unicodedata import normalize

from probing_data.spacing import bare, spaced_tokens

SPLITS = ("train", "dev", "test")
SIZES = (7000, 2000, 1000)  # the rows of each split in the published tasks
OWN = "own"  # the suite of a user's task


class InputType(StrEnum):
    """What a row gives the model."""

    WORD = "word"
    TWO_WORDS = "two-words"
    WORD_IN_SENTENCE = "word-in-sentence"
    TWO_WORDS_IN_SENTENCE = "two-words-in-sentence"
    SENTENCE = "sentence"
    VECTOR = "vector"  # a row of the user's own array, with no text

    @property
    def roles(self) -> tuple[str, ...]:
        """The columns of a row before its label, in the published order."""
        return _ROLES.get(self, ("text",))

    @property
    def in_context(self) -> bool:
        return "index" in self.roles

    @property
    def spans(self) -> int:
        """How many vectors a row has."""
        return 2 if self in (InputType.TWO_WORDS, InputType.TWO_WORDS_IN_SENTENCE) else 1

    @property
    def phrase(self) -> str:
        words = self.replace("-in-", " in a ").replace("-", " ")
        return words if words.startswith("two") else f"a {words}"


_ROLES = {
    InputType.TWO_WORDS: ("text", "second_word"),
    InputType.WORD_IN_SENTENCE: ("text", "index"),
    InputType.TWO_WORDS_IN_SENTENCE: ("text", "index", "head"),
}


class LabelType(StrEnum):
    CLASS = "class"
    NUMBER = "number"


def word_input_type(task: str) -> InputType:
    """Of the published and built tasks that have no sentences."""
    return InputType.TWO_WORDS if task in ("odd-feature", "shared-feature") else InputType.WORD


class InSentence(NamedTuple):
    """A word in context: the token at `position`, from 0, of a sentence split at spaces.

    The sentence may hold marks for spacing, so read it with `in_running_text` or `tokens_of`.
    """

    sentence: str
    position: int


class WholeSentence(NamedTuple):
    """A text of any length, which gets one vector."""

    text: str


Target: TypeAlias = str | InSentence | WholeSentence
"""What a model is asked to represent."""


class TextSpan(NamedTuple):
    """A text, whose characters from `start` up to `end` are one word."""

    text: str
    start: int
    end: int


def word_of(target: Target) -> str:
    """For a whole sentence, all of it."""
    if not isinstance(target, InSentence):
        return target if isinstance(target, str) else target.text
    return bare(target.sentence.split(" ", target.position + 1)[target.position])


def tokens_of(sentence: str) -> list[str]:
    """A stored sentence's tokens, without the marks for spacing. Positions count these."""
    return [bare(token) for token in sentence.split(" ")]


def in_running_text(target: Target) -> TextSpan:
    """The composed (NFC) text as its language writes it, and the target's word in it."""
    if not isinstance(target, InSentence):
        word = normalize("NFC", word_of(target))
        return TextSpan(word, 0, len(word))
    text, tokens, ends = _running_text(target.sentence)
    end = ends[target.position]
    return TextSpan(text, end - len(tokens[target.position].removeprefix(" ")), end)


@lru_cache(maxsize=4096)  # many rows share a sentence
def _running_text(sentence: str) -> tuple[str, list[str], list[int]]:
    tokens = spaced_tokens(normalize("NFC", sentence))
    return "".join(tokens), tokens, list(accumulate(map(len, tokens)))


def quoted(target: Target, context: int | None = None, head: int | None = None) -> str:
    """A word, or its sentence with the word in [brackets] and the token at `head` in {braces}.

    With `context`, only that many tokens are shown on each side of either.
    """
    if not isinstance(target, InSentence):
        return word_of(target)
    tokens = spaced_tokens(target.sentence)
    marked = [target.position] if head is None else [target.position, head]
    for at, marks in zip(marked, ("[]", "{}"), strict=False):
        word = tokens[at].removeprefix(" ")
        tokens[at] = f"{tokens[at].removesuffix(word)}{marks[0]}{word}{marks[1]}"
    if context is not None:
        first, last = min(marked), max(marked)
        tokens = tokens[: last + context + 1]
        if last - first > 2 * context + 1:
            tokens[first + context + 1 : last - context] = [" …"]
        tokens = tokens[max(0, first - context) :]
    return "".join(tokens).removeprefix(" ")


def quoted_row(targets: Sequence[Target], separator: str, context: int | None = None) -> str:
    """A row's words with `separator` between them, or their one sentence with each marked."""
    first, *others = targets
    if others and isinstance(others[0], InSentence):
        return quoted(first, context, head=others[0].position)
    return separator.join(quoted(target, context) for target in targets)


@dataclass(frozen=True)
class Split:
    """Rows, held as columns: one column of targets, or two for a contrastive task."""

    columns: tuple[Sequence[Target], ...]
    labels: Sequence[str]
    groups: Sequence[str] = ()  # where the user said which rows belong together


@dataclass(frozen=True)
class Task:
    id: str
    suite: str
    train: Split
    dev: Split
    test: Split
    checksum: str  # equal for equal rows, so that results can be matched
    input_type: InputType
    label_type: LabelType = LabelType.CLASS
    # A line for each of the user's tables. It quotes their names of columns, and their labels.
    how_read: tuple[str, ...] = field(default=(), compare=False)

    @property
    def splits(self) -> tuple[Split, Split, Split]:
        return self.train, self.dev, self.test

    @property
    def in_context(self) -> bool:
        return self.input_type.in_context


@dataclass(frozen=True)
class Preview:
    """What the user needs to see to choose a table's columns."""

    table: str
    header: list[str] | None
    rows: list[list[str]]  # the first ones, each as wide as the table
    roles: dict[str, int]  # each one's column, by its number from 1


@dataclass(frozen=True)
class BuiltTasks:
    tasks: list[Task] = field(default_factory=list)
    skipped: dict[str, str] = field(default_factory=dict)  # why, by task id
    notes: list[str] = field(default_factory=list)  # what was left out or changed, with counts
    preview: Preview | None = None  # of the first of the user's tables
