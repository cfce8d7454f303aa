"""From the vectors of tokens to those of the words that they belong to."""

from collections.abc import Iterable
from itertools import accumulate, chain

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import embedding_bag

from probing.spec import Pooling


class Pool:
    """One row for each span of tokens in a batch. An empty span gives zeros."""

    def __init__(self, spans: Iterable[tuple[int, range]], length: int, pooling: Pooling) -> None:
        """Each span comes with the number of its sentence, and sentences have `length` tokens."""
        kept = {"mean": slice(None), "first": slice(1), "last": slice(-1, None)}[pooling]
        sentences, bags = zip(*((number, span[kept]) for number, span in spans), strict=True)
        sizes = list(map(len, bags))
        positions = np.fromiter(chain.from_iterable(bags), dtype=np.int64)
        self._length = length
        self._sentences = torch.tensor(sentences)
        self._tokens = torch.from_numpy(positions + length * np.repeat(sentences, sizes))
        self._starts = torch.tensor([0, *accumulate(sizes[:-1])])

    def __call__(self, vectors: Tensor) -> Tensor:
        device = vectors.device
        if vectors.shape[1] < self._length:  # one vector a sentence, which all its words share
            return vectors[self._sentences.to(device), 0]
        flat = vectors.flatten(0, 1)
        return embedding_bag(self._tokens.to(device), flat, self._starts.to(device), mode="mean")
