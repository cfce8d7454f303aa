"""Linear layers, activations, and stacks of them."""

from collections.abc import Callable
from functools import partial

import torch
from torch import Tensor
from torch.nn import functional

from probing.sources.allennlp.parts import Part, Site, chain, choose

ACTIVATIONS: dict[str, Callable[..., Tensor]] = {
    "linear": lambda inputs: inputs,
    "log_sigmoid": functional.logsigmoid,
    "swish": functional.silu,
    "gelu_new": partial(functional.gelu, approximate="tanh"),
    "gelu_fast": partial(functional.gelu, approximate="tanh"),
    **{
        name: getattr(functional, name)
        for name in (
            *("relu", "relu6", "elu", "selu", "gelu", "mish", "leaky_relu", "threshold"),
            *("sigmoid", "tanh", "hardtanh", "tanhshrink", "softplus", "softshrink", "softsign"),
        )
    },
}
ACTIVATION_SETTINGS = (
    *("alpha", "beta", "lambd", "negative_slope", "min_val", "max_val", "threshold", "value"),
)


def activation(site: Site, default: str) -> Callable[[Tensor], Tensor]:
    config = site.config
    if config.type(default) == "prelu":
        # Before 1.0 a feedforward neither trained nor saved the slope.
        slope = site.tensor("weight", 1).item() if site.has("weight") else 0.25
        return partial(functional.leaky_relu, negative_slope=slope)
    settings = {key: config.get(key, 0.0) for key in ACTIVATION_SETTINGS if key in config}
    function = partial(choose(ACTIVATIONS, config, "activation", default), **settings)
    try:
        function(torch.zeros(1))
    except (TypeError, ValueError, RuntimeError) as error:
        raise config.invalid("type", "an activation that takes these settings") from error
    return function


def linear(site: Site, width: int, outputs: int | None = None, *, biased: bool = True) -> Part:
    weight = site.tensor("weight", outputs, width)
    bias = site.tensor("bias", len(weight)) if biased else None
    return Part(len(weight), partial(functional.linear, weight=weight, bias=bias))


def projection(site: Site, width: int, setting: str) -> Part:
    """The linear layer that a part ends with if its config has this setting."""
    return (
        site.offered(linear(site, width)) if site.config.values.get(setting) else chain([], width)
    )


def feedforward(site: Site, width: int, default_activation: str = "") -> Part:
    activations = site.config.sections("activations")
    parts: list[Part] = []
    for index in range(site.config.get("num_layers", 1)):
        layer = site.at(f"_linear_layers.{index}")
        parts.append(layer.offered(linear(layer, chain(parts, width).width)))
        config = activations[min(index, len(activations) - 1)]
        function = activation(site.at(f"_activations.{index}", config), default_activation)
        parts.append(Part(parts[-1].width, function))
    return chain(parts, width)


def highway(site: Site, width: int) -> Part:
    def layer(index: int) -> Part:
        both = linear(site.at(f"_layers.{index}"), width, 2 * width)

        def run(inputs: Tensor) -> Tensor:
            changed, gate = both.run(inputs).chunk(2, dim=-1)
            return torch.lerp(changed.relu(), inputs, gate.sigmoid())

        return Part(width, run)

    return chain([layer(index) for index in range(site.count("_layers.{}.weight"))], width)
