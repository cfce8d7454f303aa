"""A Python function as a model: it takes a word or a sentence and returns its vector, or None."""

from collections.abc import Callable, Sequence
from inspect import signature
from typing import Any

import numpy as np

from probing.arrays import Floats
from probing.schema import Notice
from probing.sources.base import Extraction, Layer, UnloadedSource
from probing.sources.static.in_memory import as_vector
from probing.sources.static.source import LAYER, checksum_of
from probing.spec import Options
from probing_data.errors import InputError
from probing_data.progress import Progress
from probing_data.task import InSentence, Target, in_running_text, word_of

CONTEXT = "in_text"  # the parameter by which a function asks for the text around its word


def open_object(model: Any, options: Options) -> "Function | None":
    return Function(model) if callable(model) else None


class Function(UnloadedSource):
    format = "Python function"
    layers = (Layer(LAYER, 0),)  # the width shows only when it is called

    def __init__(self, function: Callable[..., Any]) -> None:
        self.function = function
        self.name = getattr(function, "__name__", type(function).__name__)
        self._takes_context = _has_parameter(function, CONTEXT)

    def embed(
        self, targets: Sequence[Target], layers: Sequence[str], progress: Progress
    ) -> Extraction:
        asked = targets if self._takes_context else [word_of(target) for target in targets]
        known = self._call_for(list(dict.fromkeys(asked)), progress)
        vectors = np.zeros((len(asked), len(next(iter(known.values()), [0]))), dtype=np.float32)
        for row, target in enumerate(asked):
            vectors[row] = known.get(target, 0)
        found = np.array([target in known for target in asked], dtype=np.bool_)
        loses_sentences = not self._takes_context and any(
            isinstance(target, InSentence) for target in targets
        )
        notices = (_no_context(self.name),) if loses_sentences else ()
        return Extraction(
            {LAYER: vectors}, found, notices=notices, vectors_checksum=checksum_of(vectors)
        )

    def _call_for(self, targets: Sequence[Target], progress: Progress) -> dict[Target, Floats]:
        known, dimensions = {}, None
        for count, target in enumerate(targets):
            if count % 256 == 0:
                progress(f"Calling {self.name}", count / len(targets))
            word = word_of(target)
            context = {CONTEXT: in_running_text(target)} if self._takes_context else {}
            try:
                values = self.function(word, **context)
            except KeyError:
                continue
            if values is None:
                continue
            known[target] = vector = as_vector(word, values, dimensions)
            dimensions = len(vector)
            if not np.isfinite(vector).all():
                raise InputError(
                    f"{self.name} returned NaN or infinity for '{word}'. "
                    "Return None for a text that has no vector."
                )
        return known


def _has_parameter(function: Callable[..., Any], name: str) -> bool:
    try:
        return name in signature(function).parameters
    except ValueError:  # some built-in functions have no signature
        return False


def _no_context(name: str) -> Notice:
    return Notice(
        "no-context",
        f"{name} was given each word without its sentence, so a word has the same vector in every "
        f"sentence. To see the sentence too, give the function a parameter named {CONTEXT}.",
    )
