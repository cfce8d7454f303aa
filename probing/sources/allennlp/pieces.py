"""The config and tokenizer of a transformer. An archive names them, and holds only the weights."""

from bisect import bisect_right
from collections.abc import Sequence
from functools import cached_property
from itertools import accumulate
from typing import Any

from probing.hub_policy import allows_hub
from probing.sources.allennlp.archive import Archive, last_name
from probing.sources.allennlp.config import Config
from probing.sources.allennlp.parts import CannotBuild
from probing.sources.allennlp.tokens import Tokenizer, Tokens, tokenizer_config
from probing.sources.hub.names import NAME
from probing.sources.hub.repository import open_repository
from probing.sources.neural.failures import translate_errors
from probing.sources.neural.folder import CONFIG
from probing.sources.neural.pieces import Tokenization
from probing.sources.transformer.config import read_config
from probing.sources.transformer.layout import Layout
from probing.sources.transformer.tokenizer import load_tokenizer, study
from probing_data.errors import InputError

# The arguments of a tokenizer that are followed here, or that change no piece.
ARGUMENTS = {"add_prefix_space", "additional_special_tokens", "use_fast", "model_max_length"}


class Pretrained:
    def __init__(self, archive: Archive, config: Config) -> None:
        """`config` is that of an indexer or a tokenizer."""
        if archive.before_1_0:
            raise CannotBuild("Linspector builds the transformers of AllenNLP 1.0 and later")
        self._archive_name = archive.name
        self._layout = _layout(archive, config.get("model_name", ""))
        self.settings = read_config(self._layout).settings
        self._arguments = config["tokenizer_kwargs"]
        self.prefix = " " if self._arguments.get("add_prefix_space", False) else ""
        for key in self._arguments.values.keys() - ARGUMENTS:
            if getattr(self.tokenizer, key, None) != self._arguments.values[key]:
                raise CannotBuild(f"Linspector cannot change its tokenizer's {key}")

    @cached_property
    def tokenizer(self) -> Any:
        tokenizer = load_tokenizer(self._layout, self.settings)
        tokenizer.add_tokens(
            self._arguments.words("additional_special_tokens"), special_tokens=True
        )
        return tokenizer

    @cached_property
    def tokenization(self) -> Tokenization:
        with translate_errors(f"Could not use the tokenizer of {self._archive_name}", "Check it."):
            return study(self.tokenizer)


def word_pieces(archive: Archive) -> Tokenizer:
    """For a reader whose tokens are a transformer's pieces, at every layer of the model."""
    config = tokenizer_config(archive)
    pretrained = Pretrained(archive, config)
    # The reader of sentence pairs adds the special tokens itself.
    marked = config.get("add_special_tokens", True) or archive.reader.type() == "snli"

    def tokenize(words: Sequence[str]) -> Tokens:
        blanks = pretrained.tokenization.blanks
        encoded = pretrained.tokenizer(
            pretrained.prefix + " ".join(words),
            add_special_tokens=marked,
            return_offsets_mapping=True,
            return_special_tokens_mask=True,
            verbose=False,
        )
        # A piece that starts with a space belongs to the word after it, and a mere space to none.
        spaces = list(accumulate((len(word) + 1 for word in words), initial=-1))[1:-1]
        spans = [range(0)] * len(words)
        for place, (start, end) in enumerate(encoded["offset_mapping"]):
            if not (encoded["special_tokens_mask"][place] or encoded["input_ids"][place] in blanks):
                word = bisect_right(spaces, max(start, end - 1) - len(pretrained.prefix))
                spans[word] = range(spans[word].start if spans[word] else place, place + 1)
        return Tokens(pretrained.tokenizer.convert_ids_to_tokens(encoded["input_ids"]), spans)

    return tokenize


def _layout(archive: Archive, model_name: str) -> Layout:
    """The archive's own copy, or else the Hub's. Never a path on this machine."""
    name = last_name(model_name)
    if f"{name}/{CONFIG}" in archive.folder.names:
        return Layout(archive.folder, f"{name}/", None)
    if not NAME.fullmatch(model_name):
        cause = "lie outside the archive."
    elif not allows_hub(model_name):
        cause = "are on the Hugging Face Hub, under a name that is not allowed here."
    else:
        try:
            if model_name not in archive.repositories:
                archive.repositories[model_name] = open_repository(model_name)
            return Layout(archive.repositories[model_name], "", None)
        except InputError as error:
            cause = f"could not be had. {error}"
    raise CannotBuild(
        f"the config and tokenizer of its transformer {name} {cause} They can be added to the "
        f"archive, in a folder named {name}"
    )
