"""What the engine asks of anything that yields vectors."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, ClassVar

from probing.arrays import Flags, Floats
from probing.schema import LookupSummary, Notice
from probing_data.progress import Progress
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
    fingerprint: str
    precision: str = "float32"
    pooling: str | None = None
    lookup: LookupSummary | None = None
    notices: tuple[Notice, ...] = ()
    found_by_layer: Mapping[str, Flags] = field(default_factory=dict)  # where it is not `found`

    def found_at(self, layer: str) -> Flags:
        return self.found_by_layer.get(layer, self.found)


class Source(ABC):
    """A model. Making one is cheap: weights and rows are read by `extract`, which keeps none."""

    format: ClassVar[str]  # as a result names it, such as "word vectors (text)"
    name: str  # as a result names it, so never a path
    layers: tuple[Layer, ...]  # from the lowest up, a layer before those inside it
    opened_from: Path | None = None  # the file or folder that the user gave
    saved_checkpoints: Mapping[str, "Path | Source"] = {}  # those in it, by their paths from there

    @abstractmethod
    def extract(
        self, targets: Sequence[Target], layers: Sequence[str], progress: Progress
    ) -> Extraction:
        """One pass over the distinct `targets` for all `layers`."""

    def sees_spelling(self, layer: str) -> bool:
        """Whether the layer is given a word's letters or pieces, and not just its number."""
        return True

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
