"""Putting a model's weights on its device: all of them if they fit, and else a block at a time."""

from collections.abc import Iterable, Mapping
from typing import Any

import torch
from torch import Tensor
from torch.nn import Embedding, Module, Parameter

from probing.device_memory import free_bytes
from probing.sources.neural.failures import is_out_of_memory, translate_errors
from probing.sources.neural.hardware import Hardware
from probing.sources.transformer.deferred import Deferred, deferred, deferring
from probing.sources.transformer.streaming import stream, streamed_parts
from probing_data.errors import InputError

SHARE = 0.75  # of the free memory, for weights. The rest is for the states.


def fits(size: int, device: torch.device) -> bool:
    return size <= SHARE * free_bytes(device)


def to_be_placed(weight: Tensor, hardware: Hardware, *, copy: bool = False) -> Parameter:
    """Shared if it is as the `hardware` needs it, and else left for `place` to copy."""
    dtype = hardware.dtype if weight.is_floating_point() else weight.dtype
    device = torch.empty(0, device=hardware.device).device  # with the number of the card
    is_ready = weight.dtype == dtype and weight.device == device
    ready = weight.detach() if is_ready and not copy else deferred(weight).to(dtype)
    return Parameter(ready, requires_grad=False)


def place(name: str, model: Any, device: torch.device) -> Any:
    """The `model`, whose large weights are `Deferred`, ready to run on the `device`."""
    with translate_errors(f"Could not load {name}", "Save the model again."), deferring():
        _replace(model, {id(each): _moved(each, device) for each in _tensors_of(model)})
        if not _placed_whole(model, device):
            check_memory(name, model, device, free_bytes(device))
            parts = streamed_parts(model)
            _compute(model, _apart_from(model, [*parts, *_tables(model)]))
            stream(parts)
    return model.eval()


def check_memory(name: str, model: Any, device: torch.device, room: int) -> None:
    """Refuse a model that does not fit even a block at a time. Its weights may be empty."""
    parts = streamed_parts(model)
    largest = max((_size(part.parameters()) for part in parts), default=0)
    needed = largest + _size(_apart_from(model, [*parts, *_tables(model)]))
    if needed > room:
        where = "this machine" if device.type == "cpu" else "the GPU"
        is_wide = next(model.parameters()).dtype == torch.float32
        halving = ", or the precision bfloat16" if is_wide else ""
        raise InputError(
            f"Even a block at a time, the weights of {name} take {needed / 1e9:,.2f} GB, and "
            f"{where} has {room / 1e9:,.2f} GB of memory for them. Choose a smaller model or "
            f"another device{halving}."
        )


def _placed_whole(model: Any, device: torch.device) -> bool:
    # On a CPU, converting a whole table would take longer than all the rows that a run looks up.
    weights = _apart_from(model, _tables(model) if device.type == "cpu" else [])
    if not fits(_size(each for each in weights if isinstance(each, Deferred)), device):
        return False
    try:
        _compute(model, weights)
    except (RuntimeError, MemoryError) as error:  # another program has taken it meanwhile
        if not is_out_of_memory(error):
            raise
        return False
    return True


def _tables(model: Any) -> list[Module]:
    """Those of pieces, whose rows are read from their file as they are looked up."""
    pieces = getattr(getattr(model, "config", None), "vocab_size", 0)
    return [
        part
        for part in model.modules()
        if isinstance(part, Embedding)
        and len(part.weight) >= pieces
        and getattr(part.weight, "by_rows", True)
    ]


def _apart_from(model: Module, parts: Iterable[Module]) -> list[Tensor]:
    """The weights that any other part of the model has."""
    inside = {module for part in parts for module in part.modules()}
    others = (module for module in model.modules() if module not in inside)
    return list({id(w): w for part in others for w in part.parameters(recurse=False)}.values())


def _size(weights: Iterable[Tensor]) -> int:
    return sum(weight.numel() * weight.element_size() for weight in weights)


def _tensors_of(model: Module) -> list[Tensor]:
    return [*model.parameters(), *model.buffers()]


def _moved(tensor: Tensor, device: torch.device) -> Tensor:
    return tensor.on(device) if isinstance(tensor, Deferred) else tensor.detach().to(device)


def _compute(model: Any, weights: Iterable[Tensor]) -> None:
    """All of them or none, so that running out of memory leaves the model as it was."""
    # RWKV rescales its weights in place, and they may be the caller's own.
    copy = any(hasattr(part, "layers_are_rescaled") for part in model.modules())
    pending = (each for each in (*weights, *model.buffers()) if isinstance(each, Deferred))
    _replace(model, {id(each): each.value().to(each.dtype, copy=copy) for each in pending})


def _replace(model: Module, new: Mapping[int, Tensor]) -> None:
    """Tensors by their ids. Those that were tied stay so."""
    old = _tensors_of(model)  # alive to the end, so that no id is given out again
    weights = {id(each) for each in old if isinstance(each, Parameter)}
    ready: dict[int, Any] = {
        key: Parameter(each, requires_grad=False) if key in weights else each
        for key, each in new.items()
    }
    for part in model.modules():
        for tensors in (part._parameters, part._buffers):
            tensors.update({k: ready[id(each)] for k, each in tensors.items() if id(each) in ready})
