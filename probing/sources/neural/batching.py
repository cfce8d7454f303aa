"""Putting targets into batches that need no padding, so that no word depends on another."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from probing_data.task import Target, tokens_of


@dataclass(frozen=True)
class Sentence:
    """A distinct input, and the targets in it. A single word is a sentence of one word."""

    words: Sequence[str]
    positions: list[int] = field(default_factory=list)  # of the targets among the words
    rows: list[int] = field(default_factory=list)  # of the same targets in the extraction


def group_by_sentence(targets: Sequence[Target]) -> list[Sentence]:
    sentences: dict[tuple[str, ...], Sentence] = {}
    for row, target in enumerate(targets):
        words = (target,) if isinstance(target, str) else tuple(tokens_of(target.sentence))
        if (sentence := sentences.get(words)) is None:
            sentence = sentences[words] = Sentence(words)
        sentence.positions.append(0 if isinstance(target, str) else target.position)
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
