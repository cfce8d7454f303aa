"""A fitted probe as its user keeps it: weights for the raw vectors, and what they are for."""

import json
import os
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from probing.arrays import Floats, as_matrix
from probing.probes.linear import Probe, log_probabilities
from probing_data.errors import InputError
from probing_data.files import write_file
from probing_data.task import InputType

FORMAT = "1"
Array = NDArray[np.float64]


@dataclass(frozen=True)
class ProbeOrigin:
    """What a probe was fitted on. New vectors must be made in the same way."""

    task: str
    layer: str
    input_type: str
    model: str
    identity: str  # the model's fingerprint. Empty for a function or arrays, which have none
    language: str
    pooling: str
    precision: str
    chat_template: str = ""  # "yes" if it was used; safetensors keeps only text


@dataclass(frozen=True, eq=False)
class FittedProbe:
    """`vectors @ weights.T + bias` gives a logit for each label, or else the predicted number."""

    weights: Array = field(repr=False)  # labels × width
    bias: Array = field(repr=False)
    labels: tuple[str, ...]  # none for numbers
    origin: ProbeOrigin

    @classmethod
    def of(cls, probe: Probe, labels: list[str], origin: ProbeOrigin) -> "FittedProbe":
        # In float64, because the mean that goes into the bias can dwarf the vectors' spread.
        weights = probe.weights.astype(np.float64)
        shift = 0 if probe.centre is None else weights @ probe.centre
        return cls(weights, np.asarray(probe.bias - shift, np.float64), tuple(labels), origin)

    @property
    def layer(self) -> str:
        return self.origin.layer

    def outputs(self, vectors: Any) -> Array:
        """Rows × labels. The two vectors of a pair stand side by side."""
        matrix = as_matrix(vectors, "The vectors")
        if (width := matrix.shape[1]) != self.weights.shape[1]:
            raise InputError(
                f"The vectors have {width:,} dimensions, and the probe takes "
                f"{self.weights.shape[1]:,}. Give those of the layer {self.layer}."
            )
        return np.asarray(matrix @ self.weights.T + self.bias)

    def predict(self, vectors: Any) -> list[str | float]:
        """A label for each row of `vectors`, or a number."""
        outputs = self.outputs(vectors)
        if not self.labels:
            return list(map(float, outputs[:, 0]))
        return [self.labels[best] for best in outputs.argmax(axis=1)]

    def probabilities(self, vectors: Any) -> Array:
        """Rows × labels."""
        if not self.labels:
            raise InputError(f"The probe for {self.origin.task} predicts numbers, not classes.")
        return np.exp(log_probabilities(self.outputs(vectors).T)).T  # type: ignore[arg-type]

    def to_bytes(self) -> bytes:
        from safetensors.numpy import save

        about = {
            "linspector_probe": FORMAT,
            "labels": json.dumps(self.labels),
            **asdict(self.origin),
        }
        return save({"weights": np.ascontiguousarray(self.weights), "bias": self.bias}, about)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write a safetensors file, which NumPy alone can apply."""
        write_file(path, self.to_bytes())

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> "FittedProbe":
        from safetensors import SafetensorError, safe_open

        file = Path(path).expanduser()
        try:
            with safe_open(file, "numpy") as stored:
                about = dict(stored.metadata() or {})
                if about.pop("linspector_probe") != FORMAT:
                    raise InputError(f"{file.name} is from a newer Linspector: upgrade this one.")
                labels = tuple(map(str, json.loads(about.pop("labels"))))
                weights, bias = stored.get_tensor("weights"), stored.get_tensor("bias")
            if weights.ndim != 2 or {weights.shape[:1], bias.shape} != {(len(labels) or 1,)}:
                raise ValueError("shapes")
            if not (np.isfinite(weights).all() and np.isfinite(bias).all()):
                raise InputError(
                    f"{file.name} is damaged: its weights are not finite. Save it again."
                )
            InputType(about["input_type"])
            return cls(weights, bias, labels, ProbeOrigin(**about))
        except InputError:
            raise
        except OSError as error:
            raise InputError(f"Could not read {file.name}. Check that it is there.") from error
        except (SafetensorError, KeyError, TypeError, ValueError) as error:
            raise InputError(
                f"{file.name} is not a saved probe. Make one with `linspector probe --save-probes`."
            ) from error


@dataclass(frozen=True, eq=False)
class Eraser:
    """LEACE: `(vectors - mean) @ projection + mean` leaves no linear trace of the task's labels."""

    projection: Floats = field(repr=False)
    mean: Floats = field(repr=False)
    layer: str

    def __call__(self, vectors: Any) -> Floats:
        matrix = as_matrix(vectors, "The vectors")
        if matrix.shape[1] != len(self.mean):
            raise InputError(
                f"The vectors have {matrix.shape[1]:,} dimensions, and the eraser takes "
                f"{len(self.mean):,}. Give those of the layer {self.layer}."
            )
        return np.asarray((matrix - self.mean) @ self.projection + self.mean)

    def to_bytes(self) -> bytes:
        from safetensors.numpy import save

        tensors = {"projection": np.ascontiguousarray(self.projection), "mean": self.mean}
        return save(tensors, {"layer": self.layer})

    def save(self, path: str | os.PathLike[str]) -> None:
        write_file(path, self.to_bytes())
