"""AllenNLP's own LSTMs. Like all recurrent encoders here, they start from a zero state."""

from collections.abc import Callable
from dataclasses import dataclass

import torch
from torch import Tensor

from probing.sources.allennlp.feedforward import linear
from probing.sources.allennlp.parts import Part, Site, chain


@dataclass(frozen=True)
class Recurrent:
    part: Part
    forward: int  # this many features were read from left to right, and the rest backward

    def final_states(self, inputs: Tensor) -> Tensor:
        outputs = self.part.run(inputs)
        return torch.cat([outputs[:, -1:, : self.forward], outputs[:, :1, self.forward :]], dim=2)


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
    # One row serves every sentence, which spares a single word half of the work.
    state, memory = (inputs.new_zeros(1, width) for width in widths)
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
