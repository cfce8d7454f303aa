"""Running an encoder up to a layer, with the results of its `hidden_states`."""

import copy
import threading
from contextlib import suppress
from functools import cache, cached_property
from inspect import signature
from itertools import chain
from typing import Any

import torch
from torch import Tensor

from probing.arrays import Floats
from probing.sources.base import Layer
from probing.sources.neural.inputs import Batch
from probing.sources.neural.pieces import Tokenization
from probing.sources.neural.states import pool_layers
from probing.sources.transformer.blocks import blocks_of, entering, is_state, watching
from probing.sources.transformer.shortcuts import Shortcuts
from probing.sources.transformer.streaming import is_streamed

_pass = threading.local()  # what has entered the blocks in this thread's forward pass


class _HighEnough(Exception):
    """Leaves the model's forward pass."""


class Network:
    """Several threads may run it at once. Architectures differ, so it learns by trial."""

    def __init__(
        self,
        encoder: Any,
        tokenization: Tokenization,
        layers: dict[int, Layer],
        language_inputs: dict[str, int],
    ) -> None:
        self._encoder = encoder
        self._tokenization = tokenization
        self._layers = layers
        self._language_inputs = language_inputs
        self.device: torch.device = next(encoder.parameters()).device
        self._dtype = next(encoder.parameters()).dtype
        self.is_streamed = is_streamed(encoder)

        samples = {"input_ids": torch.tensor(tokenization.samples())}
        blocks = blocks_of(encoder)
        self._shortcuts = Shortcuts(encoder)
        with watching(blocks[:1]) as passages, self._shortcuts.learning():
            states = self._states_of(self._forward(samples, [], None))
        # Mamba and RWKV start their `hidden_states` above the first block.
        self._starts_high = any(
            is_state(left, states[0]) and not is_state(entered, states[0])
            for entered, left in passages
        )
        if self._starts_high:
            states = _from_embeddings(passages[0][0], states)
        if len(states) != (described := encoder.config.num_hidden_layers + 1):
            raise ValueError(f"it has {len(states)} layers, and its config describes {described}")
        for number, layer in layers.items():
            if states[number].shape != (*samples["input_ids"].shape, layer.width):
                raise ValueError(f"{layer.name} is not as its config describes it")
        self.sample_output: Floats = states[-1].float().cpu().numpy()
        self.bytes_per_piece = sum(state[0, 0].nbytes for state in states)
        below_top = max(layers) < len(states) - 1
        self._hooks = [
            block.register_forward_pre_hook(_enter, with_kwargs=True)
            for block in (blocks if below_top or self._starts_high else [])
        ]
        self._stops_early = below_top and self._blocks_take(samples, states)

    def remove_hooks(self) -> None:
        for hook in self._hooks:
            hook.remove()

    @cached_property
    def in_float32(self) -> "Network":
        """The same network with little rounding, for trials."""
        if self._dtype == torch.float32:
            return copy.copy(self)  # itself would be a reference cycle, and keep the weights alive
        twin = copy.copy(self)
        twin._encoder, twin._dtype = _widened(self._encoder), torch.float32
        return twin

    def takes(self, argument: str) -> bool:
        return argument in signature(self._encoder.forward).parameters

    def vectors(self, batch: Batch) -> dict[str, Floats]:
        """The vectors of the batch's targets, for each layer."""
        inputs = inputs_of(batch, self._dtype)

        def forward() -> list[Floats]:
            states = self._low_states(inputs) if self._stops_early else self._all_states(inputs)
            return pool_layers(batch.pool, [states[number] for number in self._layers])

        names = (layer.name for layer in self._layers.values())
        return dict(zip(names, self._shortcuts.run(batch, forward), strict=True))

    def _all_states(self, inputs: dict[str, Tensor]) -> list[Tensor]:
        entered: list[Tensor] = []
        states = self._states_of(self._forward(inputs, entered, None))
        return _from_embeddings(entered[0], states) if self._starts_high else states

    def _states_of(self, output: Any) -> list[Tensor]:
        """Gemma 3n stacks several streams of states, and its blocks compute one of them."""
        stream = getattr(self._encoder.config, "altup_active_idx", None)
        return [state if stream is None else state[stream] for state in output.hidden_states]

    def _low_states(self, inputs: dict[str, Tensor]) -> list[Tensor]:
        states: list[Tensor] = []
        with suppress(_HighEnough):
            self._forward(inputs, states, max(self._layers) + 1)
        return states

    def _forward(self, inputs: dict[str, Tensor], entered: list[Tensor], enough: int | None) -> Any:
        """The states that enter the blocks are added to `entered`, until there are `enough`."""
        flags = {"output_hidden_states": enough is None}
        inputs = completed(inputs, self._tokenization, self._language_inputs)
        if self.takes("use_cache"):
            flags["use_cache"] = False
        _pass.states, _pass.enough = entered, enough
        try:
            with torch.inference_mode():
                placed = {name: tensor.to(self.device) for name, tensor in inputs.items()}
                return self._encoder(**placed, **flags, return_dict=True)
        finally:
            del _pass.states

    def _blocks_take(self, samples: dict[str, Tensor], states: list[Tensor]) -> bool:
        """Whether what enters each block is the hidden state below it, as in most models."""
        with self._shortcuts.learning():
            entered = self._low_states(samples)
        return len(entered) == max(self._layers) + 1 and all(map(is_state, entered, states))


def inputs_of(batch: Batch, dtype: torch.dtype) -> dict[str, Tensor]:
    inputs = {"input_ids": torch.from_numpy(batch.ids)}
    if batch.sees is not None:
        sees = torch.from_numpy(batch.sees)
        mask = torch.where(sees, 0, torch.finfo(dtype).min).to(dtype)
        inputs |= {"attention_mask": mask[:, None], "position_ids": sees.sum(2) - 1}
    return inputs


def completed(
    inputs: dict[str, Tensor], tokenization: Tokenization, language_inputs: dict[str, int]
) -> dict[str, Tensor]:
    """With all else that the model must be given."""
    ids = inputs["input_ids"]
    # Without a mask, some models would hide a piece that has the padding token's number.
    inputs = {"attention_mask": torch.ones_like(ids), **inputs}
    if any(types := tokenization.token_types(ids.shape[1])):
        inputs["token_type_ids"] = torch.tensor(types).expand_as(ids)
    for argument, number in language_inputs.items():
        # X-MOD takes a language for each input, and XLM one for each piece.
        inputs[argument] = torch.full_like(ids if argument == "langs" else ids[:, 0], number)
    return inputs


def _from_embeddings(embeddings: Tensor, outputs: list[Tensor]) -> list[Tensor]:
    """The usual states, from each block's output and the last one's again, normalised."""
    return [embeddings, *outputs[:-2], outputs[-1]]


def _enter(block: Any, arguments: Any, keywords: Any) -> None:
    _pass.states.append(entering(arguments, keywords))
    if len(_pass.states) == _pass.enough:
        raise _HighEnough


def _widened(encoder: Any) -> Any:
    """A twin that computes in float32. It widens each weight as it uses it, to spare memory."""
    twin = copy.deepcopy(encoder, {id(weight): weight for weight in encoder.parameters()})
    for part in list(twin.modules()):
        if isinstance(part, torch.nn.Embedding):  # too large to widen for a few rows
            part.register_forward_hook(lambda part, arguments, rows: rows.float())
            continue
        tensors = chain(part.parameters(recurse=False), part.buffers(recurse=False))
        if any(tensor.dtype == torch.bfloat16 for tensor in tensors):
            kind: Any = type(part)
            part.__class__ = _widening(kind)
    # A model takes the type of its first weight for its own, and XLNet makes tensors of that type.
    own = dict(twin.named_parameters(recurse=False))
    for name in own:
        delattr(twin, name)
    for name, weight in {"type_marker": torch.nn.Parameter(torch.empty(0)), **own}.items():
        twin.register_parameter(name, weight)
    return twin


@cache
def _widening(kind: type[torch.nn.Module]) -> type:
    """torch's parametrizations could do this, but keep the weights alive in reference cycles."""

    def attribute(module: torch.nn.Module, name: str) -> Any:
        value = kind.__getattr__(module, name)
        is_narrow = isinstance(value, Tensor) and value.dtype == torch.bfloat16
        return value.float() if is_narrow else value

    return type(kind.__name__, (kind,), {"__getattr__": attribute})
