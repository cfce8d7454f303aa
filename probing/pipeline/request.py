"""What is asked of a model, checked: its inputs and its layers."""

import reprlib
from collections.abc import Collection, Iterable, Sequence
from textwrap import shorten
from unicodedata import normalize

import numpy as np

from probing.sources.base import Source
from probing.spec import Options
from probing_data.errors import InputError, suggestion
from probing_data.options import names_in
from probing_data.remedies import Remedy
from probing_data.task import InSentence, Target, WholeSentence, tokens_of


def composed_sentence(text: object) -> Target:
    if not isinstance(text, str):
        raise InputError(f"A whole sentence must be a string, not {type(text).__name__}.")
    return WholeSentence(normalize("NFC", text))


def composed(word: str | tuple[str, int]) -> Target:
    """In NFC, as the words of every task are."""
    if isinstance(word, str):
        return normalize("NFC", word)
    if not (isinstance(word, Collection) and len(word) == 2):
        raise InputError(f"Give a word, or a sentence and an index, not {reprlib.repr(word)}.")
    sentence, index = word
    if not (isinstance(sentence, str) and isinstance(index, int | np.integer)):
        raise InputError(f"Give a sentence and a whole number, not {reprlib.repr(word)}.")
    if index not in range(count := len(tokens_of(sentence))):
        raise InputError(
            f"There is no token {index} in '{shorten(sentence, 60)}', which has {count}. "
            "Put spaces between the tokens, and count them from 0."
        )
    return InSentence(normalize("NFC", sentence), index)


def check_chat_template(source: Source, targets: Sequence[Target], options: Options) -> None:
    if not options.chat_template:
        return
    if not all(isinstance(target, WholeSentence) for target in targets):
        raise InputError(
            "A chat template is for whole sentences, and some of these inputs are words. "
            f"{Remedy.OMIT_CHAT_TEMPLATE}, or give only sentences."
        )
    if not source.chat_template():
        raise InputError(
            f"{source.name} has no chat template. {Remedy.OMIT_CHAT_TEMPLATE}, or give an "
            "instruction-tuned transformer with its tokenizer's files."
        )


def choose_layers(source: Source, typed: str | Iterable[str] | None) -> list[str]:
    """The named layers in the model's order; by default, all that are not inside another."""
    offered = [layer.name for layer in source.layers]
    chosen = names_in(typed) or [layer.name for layer in source.layers if layer.parent is None]
    for name in chosen:
        if name not in offered:
            raise InputError(
                f"{source.name} has no layer '{name}'.{suggestion(name, offered)} "
                f"It has: {', '.join(offered)}."
            )
    return [name for name in offered if name in chosen]
