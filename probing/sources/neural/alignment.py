"""Splitting running text into pieces, and finding each word's own pieces among them."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import accumulate, pairwise
from typing import NamedTuple

from probing.sources.neural.pieces import Ids, Offsets, Tokenization
from probing_data.spacing import spaced_tokens
from probing_data.task import Target, WholeSentence, in_running_text

# They put no space before a number or a foreign word either.
UNSPACED_LANGUAGES = {"zh", "yue", "lzh", "wuu", "ja", "th", "lo", "km", "my", "bo", "dz"}
BOUNDARY_MARKS = re.compile(r"▁|^##(?=.)|(?<=.)(@@|</w>)$")
TEXTS_AT_ONCE = 4096  # a tokenizer's results are large


class Word(NamedTuple):
    row: int  # in the extraction
    start: int  # its characters in the text
    end: int


class Aligned(NamedTuple):
    row: int
    ids: Ids  # of the whole text
    own: list[int]  # the word's positions in them


def align(
    targets: Sequence[Target], tokenization: Tokenization, language: str | None
) -> Iterator[Aligned]:
    """A piece belongs to each word that it has a character of. A mere space belongs to none."""
    is_spaced = re.split("[-_]", language or "")[0] not in UNSPACED_LANGUAGES
    alone: dict[str, list[Word]] = {}
    in_context: dict[str, list[Word]] = {}
    for row, target in enumerate(targets):
        if isinstance(target, WholeSentence):
            continue
        text, start, end = in_running_text(target)
        if not text[start:end].strip():
            continue
        space = tokenization.space if is_spaced else ""
        if space and _starts_unspaced(text):
            space = ""
        texts = alone if end - start == len(text) else in_context
        texts.setdefault(space + text, []).append(Word(row, start + len(space), end + len(space)))

    splitter, blanks = tokenization.splitter, tokenization.blanks
    for some in portions(list(alone)):
        for text, ids in zip(some, map(tuple, splitter.encode(some)), strict=True):
            own = [place for place, piece in enumerate(ids) if piece not in blanks]
            yield from (Aligned(word.row, ids, own) for word in alone[text])
    yield from locate(in_context, tokenization)


def locate(texts: dict[str, list[Word]], tokenization: Tokenization) -> Iterator[Aligned]:
    """The pieces of some words in each text, which is split just as it is written."""
    find = _by_offsets if tokenization.splitter.encode_with_offsets else _by_lengths
    for row, ids, own in find(texts, tokenization):
        yield Aligned(row, ids, [place for place in own if ids[place] not in tokenization.blanks])


def _by_offsets(texts: dict[str, list[Word]], tokenization: Tokenization) -> Iterator[Aligned]:
    encode = tokenization.splitter.encode_with_offsets
    assert encode
    for some in portions(list(texts)):
        for text, (pieces, offsets) in zip(some, encode(some), strict=True):
            ids = tuple(pieces)
            for row, start, end in texts[text]:
                yield Aligned(row, ids, overlapping(offsets, start, end))


def _by_lengths(texts: dict[str, list[Word]], tokenization: Tokenization) -> Iterator[Aligned]:
    """For a tokenizer without offsets, whose pieces need not be spelt as the text is.

    The pieces of the text up to a boundary may differ from those of the whole text, but together
    they are as long. So that length is the boundary's offset, in the tokenizer's own spelling.
    """
    splitter, unknown = tokenization.splitter, tokenization.unknown

    @cache
    def length(piece: int) -> int:
        if piece in tokenization.blanks:
            return 0
        return 1 if piece == unknown else len(BOUNDARY_MARKS.sub("", splitter.spell(piece)))

    for text, words in texts.items():
        cuts = sorted({cut for word in words for cut in (word.start, word.end)})
        whole, *heads = splitter.encode([text, *(text[:cut] for cut in cuts)])
        head_at = dict(zip(cuts, heads, strict=True))
        ends = list(accumulate(map(length, whole), initial=0))
        ids, offsets = tuple(whole), list(pairwise(ends))
        for row, start, end in words:
            low, high = (sum(map(length, head_at[cut])) for cut in (start, end))
            # The unknown token hides its length, so a boundary inside it cannot be measured.
            if (place := _unknown_across(ids, head_at[start], unknown)) is not None:
                low = ends[place]
            if (place := _unknown_across(ids, head_at[end], unknown)) is not None:
                high = ends[place + 1]
            if low == high and low and ids[bisect_left(ends, low) - 1] == unknown:
                low -= 1  # the unknown token before the word has taken it in
            yield Aligned(row, ids, overlapping(offsets, low, high))


def _unknown_across(ids: Ids, head: Sequence[int], unknown: int | None) -> int | None:
    """The place of the unknown token that the text has instead of the last pieces of its `head`."""
    pairs = enumerate(zip(ids, head, strict=False))
    place = next((place for place, (one, other) in pairs if one != other), None)
    return place if place is not None and ids[place] == unknown else None


def overlapping(offsets: Offsets, start: int, end: int) -> list[int]:
    first = bisect_right(offsets, start, key=lambda offset: offset[1])
    return list(range(first, bisect_left(offsets, end, key=lambda offset: offset[0])))


def _starts_unspaced(text: str) -> bool:
    """Whether the text starts in a script that has no spaces between words, as `2004年` does."""
    return any(map(_is_unspaced, text.partition(" ")[0]))


@cache
def _is_unspaced(letter: str) -> bool:
    return letter.isalpha() and spaced_tokens(f"{letter} {letter}") == [letter, letter]


def portions(texts: list[str]) -> Iterator[list[str]]:
    return (texts[start : start + TEXTS_AT_ONCE] for start in range(0, len(texts), TEXTS_AT_ONCE))
