"""The tokens that a model's dataset reader would make of a sentence's words."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import NamedTuple, TypeAlias

from probing.sources.allennlp.archive import Archive
from probing.sources.allennlp.config import Config
from probing.sources.allennlp.parts import CannotBuild, choose

# These only find the words, and the tasks' words are already found.
WORD_TOKENIZERS = ("word", "spacy", "whitespace", "just_spaces", "letters_digits")
WORD_SETTINGS = {
    "word_splitter": ("spacy", "simple", "just_spaces", "letters_digits"),
    "word_filter": ("pass_through",),
    "word_stemmer": ("pass_through",),
}


class Tokens(NamedTuple):
    texts: Sequence[str]
    spans: Sequence[range]  # of each word among the texts

    def span_of(self, position: int | None) -> range:
        """That of a word, or for None that of all words."""
        if position is not None:
            return self.spans[position]
        spans = [span for span in self.spans if span]
        return range(spans[0].start, spans[-1].stop) if spans else range(0)


Tokenizer: TypeAlias = Callable[[Sequence[str]], Tokens]


def indexers(archive: Archive) -> Config:
    reader = archive.reader
    for key in ("token_indexers", "source_token_indexers"):
        if key in reader:
            return reader[key]
    return Config({"tokens": {}}, reader.file, reader.key_of("token_indexers"))


def tokenizer_config(archive: Archive) -> Config:
    return archive.reader["tokenizer" if "tokenizer" in archive.reader else "source_tokenizer"]


def whole_words(archive: Archive) -> Tokenizer:
    config = tokenizer_config(archive)
    choose(dict.fromkeys(WORD_TOKENIZERS), config, "tokenizer", "word")
    for key, kinds in WORD_SETTINGS.items():
        choose(dict.fromkeys(kinds), config[key], key.replace("_", " "), kinds[0])
    start = _by_indexers(archive, "start_tokens") + config.words("start_tokens")
    end = config.words("end_tokens") + _by_indexers(archive, "end_tokens")

    @cache
    def spans(count: int) -> list[range]:
        return [range(place, place + 1) for place in range(len(start), len(start) + count)]

    return lambda words: Tokens((*start, *words, *end), spans(len(words)))


def _by_indexers(archive: Archive, key: str) -> list[str]:
    configs = indexers(archive)
    first, *others = [configs[name].words(key) for name in configs.values] or [[]]
    if any(other != first for other in others):
        raise CannotBuild(f"its indexers have different {key}")
    return first
