"""Where activations come from. There is one module for each kind of model."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from probing.arrays import Floats, Indices
from probing.schema import Notice
from probing_data.corpus import Corpus
from probing_data.errors import InputError
from probing_data.progress import Progress

LOW_COVERAGE = 0.5


@dataclass(frozen=True)
class UnitSet:
    """Units that read the same n-grams, and so can be correlated."""

    name: str
    layer: str
    width: int
    before: int = 0  # an n-gram has this many tokens before the one that gives its place
    after: int = 0


class Activations(NamedTuple):
    set_name: str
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


class ActivationSource(ABC):
    """A model together with the labelled text that it is run on."""

    text: Corpus  # the sentences as they are quoted
    token: re.Pattern[str]  # finds in them the tokens that places count
    sets: Sequence[UnitSet]
    fingerprint: str
    record: dict[str, Any]  # which corpus or task this is
    notices: tuple[Notice, ...] = ()

    @abstractmethod
    def activations(self, progress: Progress) -> Iterator[Activations]:
        """Yield those of all n-grams in batches of bounded size, reporting to `progress`."""

    def labels_read_by(self, units: UnitSet) -> Iterable[str]:
        """Return the labels of the rows for which `units` have activations."""
        return self.text.labels

    def on(self, corpus: Corpus) -> "ActivationSource":
        """Return the same units, run on `corpus`."""
        raise NotImplementedError

    def set_aside(self) -> Corpus | None:
        """Return the rows of this text that the model is known not to have been trained on."""
        return None

    def was_trained_on(self, corpus: Corpus) -> bool:
        """Say whether the model is known to have been trained on `corpus`."""
        return False

    def pooled(self, sentences: Sequence[str]) -> Pooled | None:
        """Run `sentences` up to the max-pooling, or return None if the model cannot classify."""
        return None


def coverage_notices(name: str, known: int, words: int) -> tuple[Notice, ...]:
    """Warn if the model knows few (`known`) of the `words` of the text `name`; refuse if none."""
    if not known:
        raise InputError(
            f"The model knows none of the words of {name}. Give text in the model's language."
        )
    if known >= LOW_COVERAGE * words:
        return ()
    text = (
        f"The model knows only {known / words:.1%} of the words of {name}, so this says little "
        "about it. Is the text in the model's language?"
    )
    return (Notice("low-coverage", text),)
