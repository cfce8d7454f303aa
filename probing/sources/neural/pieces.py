"""How a subword model wants its words: in which pieces, and between which special tokens."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from probing.arrays import Floats

Ids: TypeAlias = tuple[int, ...]
Encode: TypeAlias = Callable[[list[str]], list[list[int]]]
"""The pieces of each text, with no special tokens."""

SAMPLE = ("a", "in", "the", "1")
WORD_START = "▁"  # SentencePiece's mark, which can be a piece by itself


@dataclass(frozen=True)
class Tokenization:
    encode: Encode
    space: str  # put before each word, where that makes its pieces those of running text
    before: Ids
    after: Ids
    types: tuple[Ids, int, Ids]  # the token types of `before`, of any piece, and of `after`
    unknown: int | None
    word_start: int | None

    def split(self, words: Sequence[str]) -> list[Ids]:
        """The pieces of each word. One that the tokenizer cleans away has none."""
        encoded = self.encode([self.space + word for word in words])
        return [
            tuple(ids) if word and ids != [self.word_start] else ()
            for word, ids in zip(words, encoded, strict=True)
        ]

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
    encode: Encode,
    frame: Callable[[str], tuple[list[int], list[int]]],
    unknown: int | None,
    word_start: int | None,
) -> Tokenization:
    """Find out by trial. `frame` gives a text's ids and token types, with special tokens."""
    text = " ".join(SAMPLE)
    running, *alone = encode([text, *SAMPLE])
    space = "" if running == [piece for word in alone for piece in word] else " "
    ids, types = map(tuple, frame(text))
    start = next(i for i in range(len(ids)) if list(ids[i : i + len(running)]) == running)
    end = start + len(running)
    framing = types[:start], types[start], types[end:]
    return Tokenization(encode, space, ids[:start], ids[end:], framing, unknown, word_start)


def unknown_id(tokenizer_json: str) -> int | None:
    """The unknown token of a `tokenizers` tokenizer, whose API does not tell for every kind."""
    model = json.loads(tokenizer_json)["model"]
    vocabulary = model["vocab"]
    unknown: int | None = (
        vocabulary.get(model.get("unk_token")) if isinstance(vocabulary, dict) else model["unk_id"]
    )
    return unknown
