"""What the engine asks of anything that yields vectors."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar, NoReturn, Self

from probing.arrays import Flags, Floats
from probing.schema import Fingerprinted, LookupSummary, Notice, Objective
from probing.sources.neural.reading import PieceReading
from probing.sources.provenance import Provenance
from probing.spec import Precision
from probing_data.errors import InputError
from probing_data.progress import Progress, silent
from probing_data.task import Target


@dataclass(frozen=True)
class Layer:
    name: str
    width: int
    parent: str | None = None  # a layer inside another one is probed only when it is named


@dataclass(frozen=True)
class Extraction:
    """A model's vectors for some targets, rows in the targets' order."""

    vectors: Mapping[str, Floats]  # by layer; read from several threads, and may load on demand
    found: Flags
    precision: str = "float32"
    pooling: str | None = None
    lookup: LookupSummary | None = None
    notices: tuple[Notice, ...] = ()
    found_by_layer: Mapping[str, Flags] = field(default_factory=dict)  # where it is not `found`
    vectors_checksum: str | None = None  # of static vectors: equal for equal numbers in any format
    chat_template: bool = False
    reading: PieceReading | None = None  # of a subword model; the last `notices` follow from it
    device: str | None = None  # the GPU that gave the vectors, where their probes are fitted too

    def found_at(self, layer: str) -> Flags:
        return self.found_by_layer.get(layer, self.found)


@dataclass(frozen=True)
class Identity:
    """Which model this is, whatever it is asked to embed."""

    fingerprint: str
    fingerprint_of: Fingerprinted
    revision: str | None = None  # the commit, for a model from the Hub


@dataclass(frozen=True)
class SentenceScores:
    """A language model's log-probabilities for some sentences, in their order."""

    values: Sequence[float]  # in nats; NaN for a sentence of no pieces, or of more than it reads
    pieces: Sequence[tuple[int, ...]]  # without special tokens
    unknown: int | None  # the piece that stands for text which the tokenizer cannot spell
    precision: str
    notices: tuple[Notice, ...] = ()


class Session(ABC):
    """A loaded model. It holds the weights until its `with` block ends."""

    abilities: ClassVar[tuple[str, ...]] = ("embed",)  # the methods that this kind of model has

    @abstractmethod
    def embed(
        self, targets: Sequence[Target], layers: Sequence[str], progress: Progress = silent
    ) -> Extraction:
        """Vectors that outlast the session, from one pass over the distinct `targets`."""

    def log_probabilities(
        self, sentences: Sequence[str], progress: Progress = silent
    ) -> SentenceScores:
        """Only a `Source.session_with_head` has this ability."""
        raise NotImplementedError

    @abstractmethod
    def identify(self) -> Identity | None:
        """None for a model that has no content to hash, such as a function."""

    @cached_property
    def identity(self) -> Identity | None:
        """Computed on first use, so that a caller who needs only vectors does not pay for it."""
        return self.identify()

    def passes_bfloat16_trial(self, targets: Sequence[Target], layers: Sequence[str]) -> bool:
        """Whether bfloat16 changes these vectors little. See `Source.tries_bfloat16`."""
        return False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        vars(self).clear()  # the name that `with` bound would keep the weights alive


class Source(ABC):
    """A model. Making one is cheap: only a `session` holds its weights."""

    format: ClassVar[str]  # as a result names it, such as "word vectors (text)"
    name: str  # as a result names it, so never a path
    layers: tuple[Layer, ...]  # from the lowest up, a layer before those inside it
    opened_from: Path | None = None  # the file or folder that the user gave
    saved_checkpoints: Mapping[str, "Path | Source"] = {}  # those in it, by their paths from there
    provenance: Provenance | None = None  # without one, nothing that comes of it is stored
    kept: dict[Any, Any] | None = None  # where a caller lets weights outlast their session

    @abstractmethod
    def session(self, progress: Progress = silent, precision: Precision | None = None) -> Session:
        """Load the model. `precision` is the outcome of a trial, and stands in for `auto`."""

    def check_head(self) -> Objective:
        """What its language-model head predicts. Refuses a model without a trained one.

        It runs nothing and downloads no weights, so loading may still find some missing.
        """
        self._refuse_head()

    def session_with_head(self, progress: Progress = silent) -> Session:
        """Load it as a language model, which also gives `log_probabilities`."""
        self._refuse_head()

    def identify_with_head(self) -> Identity | None:
        """The identity of a `session_with_head`, without loading the model."""
        self._refuse_head()

    def _refuse_head(self) -> NoReturn:
        raise without_head(
            self.name, f"Linspector reads only vectors from its format, {self.format}"
        )

    def check(self) -> None:  # noqa: B027 (most sources are checked in full when they are made)
        """Refuse now what `session` would, as far as that is quick and needs no download."""

    def tries_bfloat16(self) -> bool:
        """Whether its precision is `auto`, and a trial decides what that means."""
        return False

    def sees_spelling(self, layer: str) -> bool:
        """Whether the layer is given a word's letters or pieces, and not just its number."""
        return True

    def chat_template(self) -> str | None:
        """The Jinja template in which the model expects a conversation, if it has one."""
        return None

    def own_checkpoint(self, checkpoint: Any) -> "Source | None":
        """This model with other weights, if `checkpoint` is of a form that needs this model.

        A weights file and a Hub revision are. For None, it is opened as a model by itself.
        """
        return None

    def with_random_weights(self, seed: int) -> "Source | None":
        """The same architecture, untrained. None for a model that has none."""
        return None

    def differs_from(self, other: "Source") -> str | None:
        """Why `other` cannot be a checkpoint of this model, or None if it can."""
        if [layer.name for layer in other.layers] != [layer.name for layer in self.layers]:
            return f"its layers are not those of {self.name}"
        for ours, theirs in zip(self.layers, other.layers, strict=True):
            if ours.width != theirs.width:
                return f"its layer {ours.name} has {theirs.width} dimensions, not {ours.width}"
        return None


def without_head(name: str, reason: str, remedy: str = "") -> InputError:
    return InputError(
        f"{name} cannot score sentences: {reason}. Choose a decoder or a masked language model "
        f"with its trained head, as transformers saves them. {remedy}".strip()
    )


class UnloadedSource(Source):
    """A model with no weights to hold, such as a table that is streamed for the words asked for."""

    @abstractmethod
    def embed(
        self, targets: Sequence[Target], layers: Sequence[str], progress: Progress
    ) -> Extraction:
        """As `Session.embed`."""

    def identify(self) -> Identity | None:
        """As `Session.identify`."""
        return None

    def session(self, progress: Progress = silent, precision: Precision | None = None) -> Session:
        return _UnloadedSession(self)


class _UnloadedSession(Session):
    def __init__(self, source: UnloadedSource) -> None:
        self._source = source

    def embed(
        self, targets: Sequence[Target], layers: Sequence[str], progress: Progress = silent
    ) -> Extraction:
        return self._source.embed(targets, layers, progress)

    def identify(self) -> Identity | None:
        return self._source.identify()
