"""How a subword model wants its text: in which pieces, and between which special tokens."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from probing.arrays import Floats

Ids: TypeAlias = tuple[int, ...]
Offsets: TypeAlias = Sequence[tuple[int, int]]  # each piece's characters in its text

SAMPLE = ("a", "in", "the", "1")
WORD_START = "▁"  # SentencePiece's mark, which can be a piece by itself


@dataclass(frozen=True)
class Splitter:
    """What is asked of a tokenizer. It adds no special tokens."""

    encode: Callable[[list[str]], list[list[int]]]
    spell: Callable[[int], str]  # a piece as the vocabulary writes it
    encode_with_offsets: Callable[[list[str]], list[tuple[list[int], Offsets]]] | None


@dataclass(frozen=True)
class Tokenization:
    splitter: Splitter
    space: str  # put before a text, where only that gives its first word the pieces of the others
    before: Ids
    after: Ids
    types: tuple[Ids, int, Ids]  # the token types of `before`, of any piece, and of `after`
    unknown: int | None
    blanks: frozenset[int]  # the pieces that are only a space

    def token_types(self, length: int) -> Ids:
        before, piece, after = self.types
        return before + (piece,) * (length - len(before) - len(after)) + after

    def samples(self) -> tuple[Ids, Ids]:
        """Two inputs that differ in their last piece only, to try a model on."""
        first, second, third = [i for i in range(5, 40) if i not in self.before + self.after][:3]
        return (*self.before, first, second, *self.after), (*self.before, first, third, *self.after)

    def is_causal(self, output: Floats) -> bool:
        """Whether a model with this `output` for the samples is a decoder: it cannot see ahead."""
        one, other = output[:, len(self.before)]
        return bool(np.abs(one - other).max() <= 1e-5 * np.abs(one).max())


def study_tokenizer(
    splitter: Splitter,
    frame: Callable[[str], tuple[list[int], list[int]]],
    unknown: int | None,
    word_start: int | None,
) -> Tokenization:
    """Find out by trial. `frame` gives a text's ids and token types, with special tokens."""
    text = " ".join(SAMPLE)
    running, only_space, *alone = splitter.encode([text, " ", *SAMPLE])
    space = "" if running == [piece for word in alone for piece in word] else " "
    ids, types = map(tuple, frame(text))
    start = next(i for i in range(len(ids)) if list(ids[i : i + len(running)]) == running)
    end = start + len(running)
    framing = types[:start], types[start], types[end:]
    blanks = frozenset(i for i in [*only_space, word_start] if i is not None and i != unknown)
    return Tokenization(splitter, space, ids[:start], ids[end:], framing, unknown, blanks)


def unknown_id(tokenizer_json: str) -> int | None:
    """The unknown token of a `tokenizers` tokenizer, whose API does not tell for every kind."""
    model = json.loads(tokenizer_json)["model"]
    vocabulary = model["vocab"]
    unknown: int | None = (
        vocabulary.get(model.get("unk_token")) if isinstance(vocabulary, dict) else model["unk_id"]
    )
    return unknown
