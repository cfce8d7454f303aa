"""Recurrent encoders. All start from a zero state, also those that AllenNLP calls stateful."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor

from probing.sources.allennlp.feedforward import linear
from probing.sources.allennlp.parts import Part, Site, chain

TORCH_RNNS: dict[str, tuple[Any, int]] = {  # with the number of their gates
    "lstm": (torch.nn.LSTM, 4),
    "gru": (torch.nn.GRU, 3),
    "rnn": (torch.nn.RNN, 1),
}


@dataclass(frozen=True)
class Recurrent:
    part: Part
    forward: int  # this many features were read from left to right, and the rest backward

    def final_states(self, inputs: Tensor) -> Tensor:
        outputs = self.part.run(inputs)
        return torch.cat([outputs[:, -1:, : self.forward], outputs[:, :1, self.forward :]], dim=2)


def torch_rnn(site: Site, width: int) -> Recurrent:
    """Run one layer at a time, so that the lower ones can be probed."""
    hidden = site.tensor("weight_hh_l0", None, None).shape[1]
    count = max(1, site.config.get("num_layers", 1))
    parts: list[Part] = []
    for index in range(count):
        part = _torch_layer(site, index, chain(parts, width).width, hidden)
        parts.append(site.at(f"l{index}").offered(part) if count > 1 else part)
    return Recurrent(site.offered(chain(parts, width)), hidden)


def augmented_lstm(site: Site, width: int) -> Recurrent:
    backward = not site.config.get("go_forward", True)
    part = _augmented_layer(site, width, backward)
    return Recurrent(part, 0 if backward else part.width)


def alternating_lstm(site: Site, width: int) -> Recurrent:
    parts: list[Part] = []
    for index in range(max(1, site.config.get("num_layers", 1))):
        below = chain(parts, width).width
        parts.append(_augmented_layer(site.at(f"layer_{index}"), below, backward=index % 2 == 1))
    return Recurrent(chain(parts, width), parts[-1].width if len(parts) % 2 else 0)


def stacked_bidirectional_lstm(site: Site, width: int) -> Recurrent:
    def layer(index: int, below: int) -> Part:
        pair = [
            _augmented_layer(
                site.at(f"{way}_layer_{index}"), below, way == "backward", biased=False
            )
            for way in ("forward", "backward")
        ]
        both = sum(part.width for part in pair)
        return Part(both, lambda inputs: torch.cat([part.run(inputs) for part in pair], dim=2))

    parts: list[Part] = []
    for index in range(max(1, site.config.get("num_layers", 1))):
        parts.append(layer(index, chain(parts, width).width))
    return Recurrent(chain(parts, width), parts[-1].width // 2)


def unroll(
    inputs: Tensor,
    step: Callable[[Tensor, Tensor, Tensor], tuple[Tensor, Tensor]],
    widths: tuple[int, int],
    backward: bool,
) -> Tensor:
    """The states, where `step` maps an input, a state and a memory to the next two."""
    state, memory = (inputs.new_zeros(len(inputs), width) for width in widths)
    outputs = inputs.new_empty(*inputs.shape[:2], widths[0])
    positions = range(inputs.shape[1])
    for position in reversed(positions) if backward else positions:
        state, memory = step(inputs[:, position], state, memory)
        outputs[:, position] = state
    return outputs


def next_memory(gates: Tensor, memory: Tensor) -> tuple[Tensor, Tensor]:
    """An LSTM's new memory and its output gate, from the sums of its first four gates."""
    keep, forget, candidate, output = torch.split(gates, memory.shape[1], dim=1)[:4]
    return keep.sigmoid() * candidate.tanh() + forget.sigmoid() * memory, output.sigmoid()


def _augmented_layer(site: Site, width: int, backward: bool, biased: bool = True) -> Part:
    cell = site.at("cell") if site.has("cell.state_linearity.weight") else site  # since 1.0
    size = cell.tensor("state_linearity.weight", None, None).shape[1]
    highway = site.config.get("use_highway", True)
    biased = site.config.get("use_input_projection_bias", biased)
    from_input = linear(
        cell.at("input_linearity"), width, size * (6 if highway else 4), biased=biased
    )
    from_state = linear(cell.at("state_linearity"), size, size * (5 if highway else 4))

    def step(projected: Tensor, state: Tensor, memory: Tensor) -> tuple[Tensor, Tensor]:
        gates = projected[:, : from_state.width] + from_state.run(state)
        memory, output_gate = next_memory(gates, memory)
        state = output_gate * memory.tanh()
        if highway:
            state = torch.lerp(projected[:, 5 * size :], state, gates[:, 4 * size :].sigmoid())
        return state, memory

    return site.offered(
        Part(size, lambda inputs: unroll(from_input.run(inputs), step, (size, size), backward))
    )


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
    return Part(hidden * (1 + both_ways), lambda inputs: module(inputs)[0])
