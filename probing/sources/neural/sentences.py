"""Whole sentences as a subword model's inputs: which positions are pooled, and in which windows."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple, TypeAlias

from probing.sources.neural.alignment import portions
from probing.sources.neural.pieces import Ids, Tokenization
from probing.spec import Pooling


class Framed(NamedTuple):
    """A sentence's own pieces, between special tokens or the parts of a prompt."""

    before: Ids
    own: Ids
    after: Ids


Prompter: TypeAlias = Callable[[list[str]], Iterable[Framed]]


def frame(
    texts: list[str], tokenization: Tokenization, prompter: Prompter | None
) -> Iterator[Framed]:
    """A sentence gets no leading space: its first word is read as the start of a text."""
    for some in portions(texts):
        if prompter:
            yield from prompter(some)
        else:
            for own in tokenization.splitter.encode(some):
                yield Framed(tokenization.before, tuple(own), tokenization.after)


def windows(
    sentence: Framed, pooling: Pooling, room: int, *, causal: bool, prompted: bool
) -> Iterator[tuple[Ids, Sequence[int]]]:
    """The inputs that decide its vector, each with `room` pieces of it, and where they are read."""
    before, own, after = sentence
    if pooling == "mean":
        parts = [own[start : start + room] for start in range(0, len(own), room)]
    else:
        parts = [own[:room] if pooling == "first" else own[-room:]]
    for part in parts:
        ids, start, end = before + part + after, len(before), len(before) + len(part)
        if pooling == "first":
            # A decoder's start token has seen nothing, so its state is the same for every text.
            start = start if causal else 0
            end = start + 1
        elif pooling == "last":
            end = len(ids) if prompted else end
            start = end - 1
        yield (ids[:end] if causal else ids), range(start, end)
