"""A Python function as a model: it takes a word and returns its vector, or None."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from probing.arrays import Floats
from probing.options import Options
from probing.sources.base import Extraction, Layer, Source
from probing.sources.vectors.in_memory import as_vector
from probing.sources.vectors.static import LAYER, fingerprint
from probing_data.errors import InputError
from probing_data.progress import Progress
from probing_data.task import Target, word_of


def open_object(model: Any, options: Options) -> "Function | None":
    return Function(model) if callable(model) else None


class Function(Source):
    format = "Python function"
    layers = (Layer(LAYER, 0),)  # the width shows only when it is called

    def __init__(self, function: Callable[[str], Any]) -> None:
        self.function = function
        self.name = getattr(function, "__name__", type(function).__name__)

    def extract(
        self, targets: Sequence[Target], layers: Sequence[str], progress: Progress
    ) -> Extraction:
        words = [word_of(target) for target in targets]
        known = self._call_for(list(dict.fromkeys(words)), progress)
        vectors = np.zeros((len(words), len(next(iter(known.values()), [0]))), dtype=np.float32)
        for row, word in enumerate(words):
            vectors[row] = known.get(word, 0)
        found = np.array([word in known for word in words], dtype=np.bool_)
        return Extraction({LAYER: vectors}, found, fingerprint(vectors))

    def _call_for(self, words: Sequence[str], progress: Progress) -> dict[str, Floats]:
        known, dimensions = {}, None
        for count, word in enumerate(words):
            if count % 256 == 0:
                progress(f"Calling {self.name}", count / len(words))
            try:
                values = self.function(word)
            except KeyError:
                continue
            if values is None:
                continue
            known[word] = as_vector(word, values, dimensions)
            dimensions = len(known[word])
            if not np.isfinite(known[word]).all():
                raise InputError(
                    f"{self.name} returned NaN or infinity for '{word}'. "
                    "Return None for a word that has no vector."
                )
        return known
