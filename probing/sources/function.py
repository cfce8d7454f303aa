"""A Python function as a model: it takes a word and returns its vector, or None."""

import hashlib
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from probing.options import Options
from probing.sources.base import Extraction, Layer, Source
from probing.sources.vectors.in_memory import as_matrix
from probing.sources.vectors.static import LAYER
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
        distinct = list(dict.fromkeys(words))
        known = {}
        for count, word in enumerate(distinct):
            if count % 256 == 0:
                progress(f"Calling {self.name}", count / len(distinct))
            if (vector := self._call(word)) is not None:
                known[word] = vector
        found = np.array([word in known for word in words], dtype=np.bool_)
        present = [word for word in words if word in known]
        width = np.size(known[present[0]]) if present else 1
        vectors = np.zeros((len(words), width), dtype=np.float32)
        vectors[found] = as_matrix(present, [known[word] for word in present], width)
        if not (finite := np.isfinite(vectors).all(axis=1)).all():
            raise InputError(
                f"{self.name} returned NaN or infinity for '{words[finite.argmin()]}'. "
                "Return None for a word that has no vector."
            )
        return Extraction({LAYER: vectors}, found, hashlib.sha256(vectors.data).hexdigest())

    def _call(self, word: str) -> Any:
        try:
            vector = self.function(word)
        except KeyError:
            return None
        # A copy, because a function may hand back the same buffer each time.
        return vector.copy() if isinstance(vector, np.ndarray) else vector
