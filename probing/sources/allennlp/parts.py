"""What every part of a model is built from, and what it becomes."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TypeAlias, TypeVar

import torch
from torch import Tensor

from probing.schema import Notice
from probing.sources.allennlp.archive import Archive
from probing.sources.allennlp.config import Config
from probing.sources.neural.hardware import Hardware
from probing_data.errors import InputError

T = TypeVar("T")
Batch: TypeAlias = Sequence[Sequence[str]]
"""Sentences with the same number of tokens."""


class CannotBuild(Exception):
    """A part that is left out. The message is a clause that says why."""


@dataclass(frozen=True)
class Part:
    """Maps sentences × tokens × features to the same. A sentence's one vector is one token."""

    width: int
    run: Callable[[Tensor], Tensor]
    reach: int = 0  # how many positions of padding after the input can change its output


@dataclass(frozen=True)
class Embedder:
    width: int
    run: Callable[[Batch], Tensor]
    knows: Callable[[str], bool]  # whether it reads a token without any unknown entry
    precision: str = "float32"
    sees_spelling: bool = True


@dataclass
class Taps:
    """The layers inside one step of the network, and the latest outputs of those requested."""

    widths: dict[str, int] = field(default_factory=dict)
    requested: Collection[str] = ()
    outputs: dict[str, Tensor] = field(default_factory=dict)


@dataclass(frozen=True)
class Site:
    """The place of a module: its path among the weights, and its section of the config."""

    archive: Archive
    weights: Mapping[str, Tensor]
    hardware: Hardware
    config: Config
    path: str = ""
    taps: Taps = field(default_factory=Taps)
    notices: list[Notice] = field(default_factory=list)

    def at(self, name: str, config: Config | None = None) -> "Site":
        return replace(self, path=self._path_of(name), config=config or self.config)

    def has(self, name: str) -> bool:
        return self._path_of(name) in self.weights

    def tensor(self, name: str, *shape: int | None) -> Tensor:
        """The weights called `name`, whose shape is checked where it is not None."""
        path = self._path_of(name)
        if (tensor := self.weights.get(path)) is None:
            raise self.mismatch(f"{path} is missing")
        if not tensor.numel() or tensor.ndim != len(shape):
            raise self.mismatch(f"{path} has the shape {tuple(tensor.shape)}")
        for expected, size in zip(shape, tensor.shape, strict=True):
            if expected not in (None, size):
                raise self.mismatch(f"{path} has a size of {size} where {expected} is needed")
        return tensor.detach().to(self.hardware.device, torch.float32)

    def count(self, pattern: str) -> int:
        """How many weights there are whose names fill the `{}` in `pattern` with 0, 1, 2…"""
        count = 0
        while self.has(pattern.format(count)):
            count += 1
        return count

    def offer(self, width: int) -> Callable[[Tensor], Tensor]:
        """Makes this module an inner layer. Its output must pass through what is returned."""
        self.taps.widths[self.path] = width

        def tap(output: Tensor) -> Tensor:
            if self.path in self.taps.requested:
                self.taps.outputs[self.path] = output
            return output

        return tap

    def offered(self, part: Part) -> Part:
        tap = self.offer(part.width)
        return replace(part, run=lambda inputs: tap(part.run(inputs)))

    def mismatch(self, fault: str) -> InputError:
        return InputError(
            f"The weights of {self.archive.name} do not fit its config.json: {fault}. "
            "Use the config, vocabulary and weights of one training run."
        )

    def _path_of(self, name: str) -> str:
        return f"{self.path}.{name}" if self.path else name


def choose(table: Mapping[str, T], config: Config, what: str, default: str = "") -> T:
    """The entry for the section's type."""
    if (kind := config.type(default)) not in table:
        raise CannotBuild(f"the {what} '{kind}' is not one that Linspector builds")
    return table[kind]


def chain(parts: Sequence[Part], width: int) -> Part:
    """One after another. With no parts, the input of `width` passes through."""

    def run(inputs: Tensor) -> Tensor:
        for part in parts:
            inputs = part.run(inputs)
        return inputs

    return Part(parts[-1].width if parts else width, run)


def scalar_mix(site: Site, count: int) -> Callable[[Sequence[Tensor]], Tensor]:
    scores = torch.cat([site.tensor(f"scalar_parameters.{index}", 1) for index in range(count)])
    shares = scores.softmax(dim=0) * site.tensor("gamma", 1)
    return lambda layers: torch.stack(list(layers), dim=-1).float() @ shares
