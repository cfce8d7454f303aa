"""The inputs of a pseudo-log-likelihood that also masks the later pieces of the same word."""

from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from typing import Any

from probing.sources.neural.pieces import WORD_START, Ids


def words_of(tokenizer: Any, texts: list[str]) -> list[Sequence[int | None]]:
    """For each piece of each text, the number of its word, as the tokenizer divides words."""
    encoded = tokenizer(texts, add_special_tokens=False, split_special_tokens=True)
    if tokenizer.is_fast:
        return [encoded.word_ids(number) for number in range(len(texts))]
    vocabulary = list(tokenizer.get_vocab())
    marks = ("##", "@@", "</w>")
    mark = max(marks, key=lambda mark: sum(mark in piece for piece in vocabulary))
    is_marked = sum(mark in piece for piece in vocabulary) > len(vocabulary) / 100

    def starts_word(previous: str, piece: str) -> bool:
        if not is_marked:
            return piece.startswith((WORD_START, "Ġ"))
        if mark == "##":
            return not piece.startswith(mark)
        return previous.endswith(mark) == (mark == "</w>")

    spelled = map(tokenizer.convert_ids_to_tokens, encoded["input_ids"])
    return [
        list(accumulate((starts_word(*two) for two in pairwise(pieces)), initial=0))
        for pieces in spelled
    ]


def masked(pieces: Ids, words: Sequence[int | None], mask: int) -> Iterator[Ids]:
    """For each piece, the text as the model sees it when it predicts that piece."""
    for place in range(len(pieces)):
        end = place + 1
        while end < len(pieces) and words[place] is not None and words[end] == words[place]:
            end += 1
        yield pieces[:place] + (mask,) * (end - place) + pieces[end:]
