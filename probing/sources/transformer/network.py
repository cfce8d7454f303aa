"""Running an encoder up to a layer, with the results of its `hidden_states`."""

import threading
from contextlib import suppress
from functools import partial
from inspect import signature
from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import embedding_bag

from probing.arrays import Floats
from probing.sources.base import Layer
from probing.sources.neural.inputs import Batch
from probing.sources.neural.pieces import Tokenization


class _HighEnough(Exception):
    """Leaves the model's forward pass."""


class Network:
    """Several threads may run it at once. Architectures differ, so it learns by trial."""

    def __init__(self, encoder: Any, tokenization: Tokenization, layers: dict[int, Layer]) -> None:
        self._encoder = encoder
        self._tokenization = tokenization
        self._layers = layers
        self._pass = threading.local()
        self.device: torch.device = next(encoder.parameters()).device
        self._dtype = next(encoder.parameters()).dtype
        # How far two ways to compute a vector may be apart, as a share of its length.
        self.rounding = 2e-5 if self._dtype == torch.float32 else 2e-2

        samples = {"input_ids": torch.tensor(tokenization.samples())}
        states = self._all_states(samples)
        if len(states) != (described := encoder.config.num_hidden_layers + 1):
            raise ValueError(f"it has {len(states)} layers, and its config describes {described}")
        for number, layer in layers.items():
            if states[number].shape != (*samples["input_ids"].shape, layer.width):
                raise ValueError(f"{layer.name} is not as its config describes it")
        self.sample_output: Floats = states[-1].float().cpu().numpy()
        self.bytes_per_piece = sum(state[0, 0].nbytes for state in states)
        self._stops_early = max(layers) < len(states) - 1 and self._hook_blocks(samples, states)

    def takes(self, argument: str) -> bool:
        return argument in signature(self._encoder.forward).parameters

    def vectors(self, batch: Batch) -> dict[str, Floats]:
        """The vectors of the batch's targets, for each layer."""
        inputs = {"input_ids": torch.from_numpy(batch.ids)}
        if batch.sees is not None:
            sees = torch.from_numpy(batch.sees)
            mask = torch.where(sees, 0, torch.finfo(self._dtype).min).to(self._dtype)
            inputs |= {"attention_mask": mask[:, None], "position_ids": sees.sum(2) - 1}
        states = self._low_states(inputs) if self._stops_early else self._all_states(inputs)
        pieces, offsets = (
            torch.tensor(x, device=self.device) for x in (batch.pieces, batch.offsets)
        )
        means = {
            layer.name: embedding_bag(pieces, states[number].flatten(0, 1).float(), offsets)
            for number, layer in self._layers.items()
        }
        return {name: mean.cpu().numpy() for name, mean in means.items()}

    def _all_states(self, inputs: dict[str, Tensor]) -> list[Tensor]:
        self._pass.states = None
        return list(self._forward(inputs, output_hidden_states=True).hidden_states)

    def _low_states(self, inputs: dict[str, Tensor]) -> list[Tensor]:
        states: list[Tensor] = []
        self._pass.states = states
        with suppress(_HighEnough):
            self._forward(inputs, output_hidden_states=False)
        return states

    def _forward(self, inputs: dict[str, Tensor], **flags: bool) -> Any:
        ids = inputs["input_ids"]
        # Without a mask, some models would hide a piece that has the padding token's number.
        inputs = {"attention_mask": torch.ones_like(ids), **inputs}
        if any(types := self._tokenization.token_types(ids.shape[1])):
            inputs["token_type_ids"] = torch.tensor(types).expand_as(ids)
        if self.takes("use_cache"):
            flags["use_cache"] = False
        with torch.inference_mode():
            placed = {name: tensor.to(self.device) for name, tensor in inputs.items()}
            return self._encoder(**placed, **flags, return_dict=True)

    def _hook_blocks(self, samples: dict[str, Tensor], states: list[Tensor]) -> bool:
        """Whether what enters each block is the hidden state below it, as in most models."""
        stacks = (part for part in self._encoder.modules() if isinstance(part, torch.nn.ModuleList))
        blocks = next((stack for stack in stacks if len(stack) == len(states) - 1), None)
        for number, block in enumerate(blocks or []):
            hook = partial(_enter, self._pass, number == max(self._layers))
            block.register_forward_pre_hook(hook, with_kwargs=True)
        entered = self._low_states(samples)
        return len(entered) == max(self._layers) + 1 and all(
            isinstance(state, Tensor) and torch.equal(state, expected)
            for state, expected in zip(entered, states, strict=False)
        )


def _enter(run: threading.local, is_top: bool, block: Any, arguments: Any, keywords: Any) -> None:
    """No method: the cycle would keep one checkpoint's weights in memory beside the next one's."""
    if run.states is not None:
        run.states.append(arguments[0] if arguments else keywords.get("hidden_states"))
        if is_top:
            raise _HighEnough
