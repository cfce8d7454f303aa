"""An AllenNLP model, with its own weights or those of an earlier epoch."""

from collections.abc import Mapping
from copy import copy
from typing import Any

import torch

from probing.sources.allennlp.architectures import build_network
from probing.sources.allennlp.archive import Archive
from probing.sources.allennlp.network import Network
from probing.sources.allennlp.parts import Site
from probing.sources.allennlp.session import AllenNlpSession
from probing.sources.base import Session, Source
from probing.sources.neural.hardware import Hardware, choose_hardware
from probing.sources.neural.weights import load_weights, weights_file
from probing.spec import Precision
from probing_data.progress import Progress, silent

CPU = Hardware(torch.device("cpu"), torch.float32)


class AllenNlp(Source):
    format = "AllenNLP archive"
    shuffle_seed: int | None = None

    def __init__(self, archive: Archive) -> None:
        self.archive = archive
        self.name = archive.name
        self.weights_file = archive.weights_file
        network = self.network()
        self.layers = network.layers
        self.shapes = _shapes(network.root.weights)
        self._spelled = {
            layer.name
            for layer in self.layers
            for embedder in network.embedders_under(layer.name)
            if network.embedders[embedder].sees_spelling
        }

    def sees_spelling(self, layer: str) -> bool:
        return layer in self._spelled

    def network(self, hardware: Hardware = CPU) -> Network:
        weights = load_weights(self.weights_file)
        if self.shuffle_seed is not None:
            weights = _shuffled(weights, self.shuffle_seed)
        return build_network(Site(self.archive, weights, hardware, self.archive.config))

    def session(self, progress: Progress = silent, precision: Precision | None = None) -> Session:
        return AllenNlpSession(self.name, self.network(choose_hardware(self.archive.options)))

    def own_checkpoint(self, checkpoint: Any) -> "AllenNlp | None":
        if not (path := weights_file(checkpoint)):
            return None
        epoch = copy(self)
        epoch.name, epoch.weights_file = path.name, path
        epoch.shapes = _shapes(load_weights(path))
        return epoch

    def with_random_weights(self, seed: int) -> Source:
        untrained = copy(self)
        untrained.name, untrained.shuffle_seed = f"{self.name} with random weights", seed
        return untrained

    def differs_from(self, other: Source) -> str | None:
        if not isinstance(other, AllenNlp):
            return f"it is not an AllenNLP model, as {self.name} is"
        for key in sorted(self.shapes.keys() | other.shapes.keys()):
            ours, theirs = self.shapes.get(key), other.shapes.get(key)
            if theirs is None:
                return f"it lacks the weights {key}"
            if ours is None:
                return f"{self.name} has no place for its weights {key}"
            if ours != theirs:
                return f"its weights {key} have the shape {theirs}, not {ours}"
        return super().differs_from(other)


def _shuffled(weights: Mapping[str, torch.Tensor], seed: int) -> dict[str, torch.Tensor]:
    """An archive does not say how its weights began, so each tensor's own values are dealt anew."""
    generator = torch.Generator().manual_seed(seed)
    return {
        key: tensor.take(torch.randperm(tensor.numel(), generator=generator).view(tensor.shape))
        if tensor.is_floating_point()
        else tensor
        for key, tensor in sorted(weights.items())
    }


def _shapes(weights: Mapping[str, torch.Tensor]) -> dict[str, list[int]]:
    return {key: list(tensor.shape) for key, tensor in weights.items()}
