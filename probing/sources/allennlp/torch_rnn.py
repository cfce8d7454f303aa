"""torch's LSTM, GRU and RNN, as AllenNLP wraps them."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

from probing.sources.allennlp.parts import Part, Site, chain
from probing.sources.allennlp.recurrent import Recurrent

TORCH_RNNS: dict[str, tuple[Any, int]] = {  # with the number of their gates
    "lstm": (torch.nn.LSTM, 4),
    "gru": (torch.nn.GRU, 3),
    "rnn": (torch.nn.RNN, 1),
}


def torch_rnn(site: Site, width: int) -> Recurrent:
    """Run one layer at a time, so that the lower ones can be probed."""
    hidden = site.tensor("weight_hh_l0", None, None).shape[1]
    count = max(1, site.config.get("num_layers", 1))
    parts: list[Part] = []
    for index in range(count):
        part = _torch_layer(site, index, chain(parts, width).width, hidden)
        parts.append(site.at(f"l{index}").offered(part) if count > 1 else part)
    return Recurrent(site.offered(chain(parts, width)), hidden)


def _torch_layer(site: Site, index: int, width: int, hidden: int) -> Part:
    config = site.config
    kind, gates = TORCH_RNNS[config.type()]
    both_ways = config.get("bidirectional", False)
    relu = kind is torch.nn.RNN and config.get("nonlinearity", "tanh") == "relu"
    site.tensor(f"weight_hh_l{index}", gates * hidden, hidden)
    module = kind(
        width,
        hidden,
        bias=config.get("bias", True),
        batch_first=True,
        bidirectional=both_ways,
        device="meta",
        **({"nonlinearity": "relu"} if relu else {}),
    )
    weights = {
        name: site.tensor(name.replace("_l0", f"_l{index}"), *empty.shape)
        for name, empty in module.state_dict().items()
    }
    module.load_state_dict(weights, assign=True)
    module.to(site.hardware.device)  # packs the weights as cuDNN wants them

    def run(inputs: Tensor) -> Tensor:
        if kind is torch.nn.LSTM and inputs.shape[1] == 1:
            ways = ["l0", "l0_reverse"] if both_ways else ["l0"]
            return torch.cat([_first_step(inputs, weights, way) for way in ways], dim=2)
        outputs: Tensor = module(inputs)[0]
        return outputs

    return Part(hidden * (1 + both_ways), run)


def _first_step(inputs: Tensor, weights: dict[str, Tensor], way: str) -> Tensor:
    """An LSTM on single words: with no state and nothing to forget, most of its work is void."""
    matrices = weights[f"weight_ih_{way}"].chunk(4)
    biases: Sequence[Tensor | None] = [None] * 4
    if f"bias_ih_{way}" in weights:
        biases = (weights[f"bias_ih_{way}"] + weights[f"bias_hh_{way}"]).chunk(4)
    keep, candidate, output = (functional.linear(inputs, matrices[n], biases[n]) for n in (0, 2, 3))
    return output.sigmoid_().mul_(keep.sigmoid_().mul_(candidate.tanh_()).tanh_())
