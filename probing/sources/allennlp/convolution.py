"""The CNNs, which make one vector of a word's characters or a sentence's words."""

from collections.abc import Callable
from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn import functional

from probing.schema import Notice
from probing.sources.allennlp.feedforward import activation, highway, linear, projection
from probing.sources.allennlp.parts import CannotBuild, Part, Site, chain


@dataclass(frozen=True)
class Convolution:
    weight: Tensor  # filters × features × window
    bias: Tensor
    activation: Callable[[Tensor], Tensor]

    @property
    def window(self) -> int:
        return self.weight.shape[2]

    def feature_map(self, inputs: Tensor) -> Tensor:
        """Sentences × filters × the positions at which the window starts."""
        return self.activation(functional.conv1d(inputs.transpose(1, 2), self.weight, self.bias))

    def maxima(self, inputs: Tensor) -> Tensor:
        if inputs.shape[1] < self.window:
            return inputs.new_zeros(len(inputs), len(self.weight))
        return self.feature_map(inputs).amax(dim=2)


@dataclass(frozen=True)
class Cnn:
    """Each filter's maximum, then the layers above. Keeps its convolutions open to inspection."""

    convolutions: list[Convolution]
    above: Part
    padded_to: int | None = None  # for a sentence, where windows may reach into its padding

    def __call__(self, inputs: Tensor) -> Tensor:
        if self.padded_to is not None:
            length = inputs.shape[1]
            zeros = padded_length(length, self.padded_to, self.widest) - length
            inputs = functional.pad(inputs, (0, 0, 0, zeros))
        maxima = [convolution.maxima(inputs) for convolution in self.convolutions]
        return self.above.run(torch.cat(maxima, dim=1)[:, None])

    @property
    def widest(self) -> int:
        return max(convolution.window for convolution in self.convolutions)


def cnn(site: Site, width: int) -> Part:
    function = activation(site.at("_activation", site.config["conv_layer_activation"]), "relu")
    count = len(site.config.get("ngram_filter_sizes", [2, 3, 4, 5]))
    convolutions, filters = _convolutions(site, "conv_layer", count, width, function)
    above = projection(site.at("projection_layer"), filters, "output_dim")
    network = Cnn(convolutions, above)
    archive = site.archive
    if not archive.before_1_0 and not archive.since_2_5:
        text = (
            f"{archive.name} is from AllenNLP 1.0 to 2.4 and does not say which. Its CNNs are run "
            "as in 1.2.1 and later, without the windows that reach into padding. If it was trained "
            "with 1.0 to 1.2.0, which counted those windows, it saw slightly different vectors."
        )
        site.notices.append(Notice("assumption", text))
    return Part(above.width, network, reach=network.widest if archive.before_1_0 else 0)


def highway_cnn(site: Site, width: int) -> Part:
    """ELMo's encoder of characters, which is also the encoder `cnn-highway`. It masks nothing."""
    if site.config.get("do_layer_norm", False):
        raise CannotBuild("Linspector builds 'cnn-highway' only without layer normalisation")
    function = activation(site.at("activation", site.config["activation"]), "relu")
    count = site.count("char_conv_{}.weight")
    convolutions, filters = _convolutions(site, "char_conv", count, width, function)
    narrow = linear(site.at("_projection"), filters)
    if site.config.get("projection_location", "") == "after_cnn":
        parts = [narrow, highway(site.at("_highways"), narrow.width)]
    else:
        parts = [highway(site.at("_highways"), filters), narrow]
    network = Cnn(convolutions, chain(parts, filters))
    return Part(narrow.width, network, reach=network.widest)


def _convolutions(
    site: Site, name: str, count: int, width: int, function: Callable[[Tensor], Tensor]
) -> tuple[list[Convolution], int]:
    """At least one, and the number of their filters."""
    convolutions = []
    for index in range(max(1, count)):
        layer = site.at(f"{name}_{index}")
        weight = layer.tensor("weight", None, width, None)
        convolutions.append(Convolution(weight, layer.tensor("bias", len(weight)), function))
    return convolutions, sum(len(convolution.weight) for convolution in convolutions)


def padded_length(length: int, padded_to: int, widest: int) -> int:
    """How much of a padded input can change the maxima: further windows hold only padding.

    At least the widest window: AllenNLP fails on less, so no training batch had less.
    """
    return max(length, widest, min(padded_to, length + widest))
