"""Embedders of whole words, and of their characters. Each comes with its indexer's config."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace
from typing import Any, TypeVar

import numpy as np
import torch
from torch import Tensor

from probing.sources.allennlp.config import Config
from probing.sources.allennlp.convolution import padded_length
from probing.sources.allennlp.encoders import seq2vec
from probing.sources.allennlp.feedforward import projection
from probing.sources.allennlp.parts import Batch, CannotBuild, Embedder, Site, Taps
from probing.sources.allennlp.vocabulary import Vocabulary
from probing.sources.neural.batching import equal_length_batches

Key = TypeVar("Key", bound=Hashable)
CHARACTERS_IN_A_BATCH = 1 << 14


class Table:
    """A row for each id, and the projection that may follow."""

    def __init__(self, site: Site, name: str = "weight") -> None:
        self._site = site
        self._rows = site.tensor(name, None, None)
        if longest := site.config.get("max_norm", 0.0):
            self._rows = self._rows.renorm(
                max(site.config.get("norm_type", 2.0), 1e-3), 0, abs(longest)
            )
        self._above = projection(site.at("_projection"), self._rows.shape[1], "projection_dim")
        self.width = self._above.width

    def __call__(self, ids: Sequence[Sequence[int]]) -> Tensor:
        array = np.array(ids, dtype=np.int64)
        if array.max() >= len(self._rows):
            fault = f"{self._site.path} has {len(self._rows)} rows, too few for its vocabulary"
            raise self._site.mismatch(fault)
        return self._above.run(self._rows[torch.from_numpy(array).to(self._rows.device)])


def words(site: Site, indexer: Config) -> Embedder:
    if (feature := indexer.get("feature_name", "text")) != "text":
        raise CannotBuild(f"it reads each word's '{feature}', and Linspector has only the text")
    table = Table(site)
    vocabulary = Vocabulary(site.archive, indexer.get("namespace", "tokens"))
    spelling = str.lower if indexer.get("lowercase_tokens", False) else str
    return Embedder(
        table.width,
        lambda batch: table([[vocabulary[spelling(word)] for word in tokens] for tokens in batch]),
        lambda word: spelling(word) in vocabulary,
        sees_spelling=False,
    )


def characters(site: Site, indexer: Config) -> Embedder:
    site = replace(site, taps=Taps())  # what is inside has a vector a character, not a word
    table = Table(site.at("_embedding._module", site.config["embedding"]))
    config = site.config["encoder"]
    encoder = seq2vec(site.at("_encoder._module", config), table.width)
    spelling = _Spelling(site, indexer)
    least = indexer.get("min_padding_length", 0)

    def encode(spelt: Sequence[Sequence[int]]) -> Tensor:
        embedded = table(spelt)
        if encoder.reach and config.type() == "cnn":  # the other CNN sees the padding's own row
            embedded *= torch.from_numpy(np.array(spelt) > 0).to(embedded.device)[..., None]
        return encoder.run(embedded)[:, 0]

    def padded(tokens: Sequence[str]) -> list[tuple[int, ...]]:
        """The ids, with as much as matters of the padding to the sentence's longest word."""
        spelt = [spelling.ids(word) for word in tokens]
        if not encoder.reach:
            return spelt
        longest = max(least, max(map(len, spelt)) + spelling.padding)
        return [
            ids + (0,) * (padded_length(len(ids), longest, encoder.reach) - len(ids))
            for ids in spelt
        ]

    def by_length(spelt: Sequence[tuple[int, ...]]) -> Tensor:
        vectors = torch.zeros(len(spelt), encoder.width, device=site.hardware.device)
        for rows in equal_length_batches([len(ids) for ids in spelt], CHARACTERS_IN_A_BATCH):
            if spelt[rows[0]]:
                vectors[rows] = encode([spelt[row] for row in rows])
        return vectors

    def run(batch: Batch) -> Tensor:
        return once_each([padded(tokens) for tokens in batch], by_length)

    return Embedder(encoder.width, run, spelling.knows)


def once_each(keys: Sequence[Sequence[Key]], embed: Callable[[list[Key]], Tensor]) -> Tensor:
    """A vector for each key of each sentence, computed once however often the key occurs."""
    row_of: dict[Key, int] = {}
    rows = np.array([[row_of.setdefault(key, len(row_of)) for key in row] for row in keys])
    vectors = embed(list(row_of))
    return vectors[torch.from_numpy(rows).to(vectors.device)]


class _Spelling:
    """A word's characters or bytes as ids, between the marks that the config puts around them."""

    def __init__(self, site: Site, indexer: Config) -> None:
        self._config = config = indexer["character_tokenizer"]
        self._case = str.lower if config.get("lowercase_characters", False) else str
        self._encoding = config.get("byte_encoding", "")
        try:
            "".encode(self._encoding or "utf-8")
        except (LookupError, ValueError) as error:
            raise config.invalid("byte_encoding", "a text encoding") from error
        start: list[Any] = config.get("start_tokens", [])
        end: list[Any] = config.get("end_tokens", [])
        if not self._encoding or any(isinstance(mark, str) for mark in start + end):
            namespace = indexer.get("namespace", "token_characters")
            self._vocabulary = Vocabulary(site.archive, namespace)
        self._start = tuple(map(self._mark, start))
        marks = list(map(self._mark, end))
        # Zeros at the end are the old way to ask for padding.
        while marks and not marks[-1]:
            marks.pop()
        self._end, self.padding = tuple(marks), len(end) - len(marks)

    def ids(self, word: str) -> tuple[int, ...]:
        word = self._case(word)
        if self._encoding:
            ids = [byte + 1 for byte in word.encode(self._encoding, "replace")]
            return (*self._start, *ids, *self._end)
        return (*self._start, *map(self._vocabulary.__getitem__, word), *self._end)

    def knows(self, word: str) -> bool:
        return bool(self._encoding) or all(map(self._vocabulary.__contains__, self._case(word)))

    def _mark(self, mark: object) -> int:
        if isinstance(mark, str):
            return self._vocabulary[mark]
        if not isinstance(mark, int) or not 0 <= mark < 1 << 31:
            raise self._config.invalid("start_tokens and end_tokens", "lists of texts or ids")
        return mark
