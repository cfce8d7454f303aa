"""What can be explained: a model together with labelled text. One module a kind of model."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from probing.arrays import Floats, Indices
from probing.schema import Notice
from probing_data.corpus import Corpus
from probing_data.progress import Progress


@dataclass(frozen=True)
class UnitSet:
    """Units that read the same n-grams, and so can be correlated."""

    name: str
    layer: str
    width: int
    before: int = 0  # an n-gram has this many tokens before the one that gives its place
    after: int = 0


class Activations(NamedTuple):
    of: str  # a set's name
    values: Floats  # n-grams × units
    rows: Indices  # each n-gram's sentence
    places: Indices  # its place there, which is always that of a real token


@dataclass(frozen=True)
class Pooled:
    """A classifier cut open where it reads the maximum of each of its last kernels."""

    sets: Sequence[str]
    features: Floats  # sentences × the kernels of those sets
    classify: Callable[[Floats], Floats]  # to logits
    labels: Sequence[str]  # of the logits


class Subject(ABC):
    text: Corpus  # the sentences as they are quoted
    token: re.Pattern[str]  # finds in them the tokens that places count
    sets: Sequence[UnitSet]
    fingerprint: str
    record: dict[str, Any]  # which corpus or task this is
    notices: tuple[Notice, ...] = ()

    @abstractmethod
    def activations(self, progress: Progress) -> Iterator[Activations]:
        """Of all n-grams, in batches of bounded size."""

    def on(self, corpus: Corpus) -> "Subject":
        """The same units on other sentences."""
        raise NotImplementedError

    def set_aside(self) -> Corpus | None:
        """The rows of this text that the model is known not to have been trained on."""
        return None

    def was_trained_on(self, corpus: Corpus) -> bool:
        """False where that is not known."""
        return False

    def pooled(self, sentences: Sequence[str]) -> Pooled | None:
        """None where the model cannot be run up to its answers."""
        return None
