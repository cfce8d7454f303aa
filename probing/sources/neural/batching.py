"""Putting targets into batches that need no padding, so that no word depends on another."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

from probing_data.corpus.words import words_in
from probing_data.task import Target, WholeSentence, tokens_of


@dataclass(frozen=True)
class Sentence:
    """A distinct input, and the targets in it. A single word is a sentence of one word."""

    words: Sequence[str]
    # Of the targets among the words. None is the whole sentence.
    positions: list[int | None] = field(default_factory=list)
    rows: list[int] = field(default_factory=list)  # of the same targets in the extraction


def group_by_sentence(
    targets: Sequence[Target], split: Callable[[str], list[str]] = words_in
) -> list[Sentence]:
    """`split` cuts a whole sentence into words."""
    sentences: dict[tuple[str, ...], Sentence] = {}
    for row, target in enumerate(targets):
        if isinstance(target, WholeSentence):
            words, position = tuple(split(target.text)), None
        elif isinstance(target, str):
            words, position = (target,), 0
        else:
            words, position = tuple(tokens_of(target.sentence)), target.position
        if (sentence := sentences.get(words)) is None:
            sentence = sentences[words] = Sentence(words)
        sentence.positions.append(position)
        sentence.rows.append(row)
    return list(sentences.values())


def equal_length_batches(lengths: Sequence[int], tokens: int) -> Iterator[list[int]]:
    """Positions in `lengths`, shortest first, in batches of one length and about `tokens`."""
    by_length = defaultdict(list)
    for position, length in enumerate(lengths):
        by_length[length].append(position)
    for length, positions in sorted(by_length.items()):
        size = max(1, tokens // max(length, 1))
        for start in range(0, len(positions), size):
            yield positions[start : start + size]
