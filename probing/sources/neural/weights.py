"""Reading a file of weights without running anything in it."""

import hashlib
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import torch
from safetensors.torch import load_file

from probing.sources.io.files import File
from probing.sources.neural.failures import is_out_of_memory
from probing.sources.neural.folder import existing_path
from probing.sources.neural.oversized import map_read_only
from probing.sources.neural.pickles import unpickle
from probing.sources.unreadable import is_weights
from probing_data.errors import InputError

MOST_SHARING = 4  # numbers for each byte of a file: tied weights are stored once
MAX_DEPTH = 4  # of the dictionaries that a training loop puts around the weights


def weights_file(checkpoint: Any) -> Path | None:
    """The file that `checkpoint` names, if it holds weights alone."""
    path = existing_path(checkpoint)
    return path if path and path.is_file() and is_weights(File(path)) else None


def load_weights(path: Path) -> dict[str, torch.Tensor]:
    """The named tensors of a safetensors or torch file, mapped from disk where its form allows.

    The keys of nested dictionaries become part of the names, as in `state_dict.model.bias`.
    """
    file = File(path)
    if not is_weights(file):
        raise InputError(
            f"{file.name} holds no weights as safetensors or torch.save write them. "
            "Download it again; in a Git clone, run `git lfs pull`."
        )
    try:
        content = _map_safetensors(path) if file.head[8:9] == b"{" else unpickle(path, file.head)
        weights = dict(named_tensors(content))
    except MemoryError:
        raise
    except Exception as error:  # damaged bytes fail in these libraries with every kind of error
        if is_out_of_memory(error):
            raise InputError(
                f"{file.name} has {file.size / 1e9:,.1f} GB, which is too much to open at once. "
                "Save the model as safetensors, or in several smaller files."
            ) from error
        raise InputError(
            f"{file.name} is damaged, or holds more than plain tensors, which could run code and "
            "is never loaded. Copy it again, or save the model's state_dict() with safetensors."
        ) from error
    if not weights:
        raise InputError(
            f"{file.name} holds something other than a model's named tensors, such as an "
            "optimizer's state. Give the file with the model's state_dict()."
        )
    # A view can repeat one stored number any number of times.
    if sum(map(torch.numel, weights.values())) > MOST_SHARING * file.size:
        raise InputError(
            f"{file.name} claims more numbers than it holds. Save the weights with safetensors."
        )
    return weights


def _map_safetensors(path: Path) -> dict[str, torch.Tensor]:
    try:
        return load_file(path)
    except RuntimeError as error:
        if not is_out_of_memory(error):
            raise
    return map_read_only(path)


def fingerprint(weights: Mapping[str, torch.Tensor]) -> str:
    """A hash of the names, shapes and values, whatever file they came from."""
    digest = hashlib.sha256()
    for name, tensor in sorted(weights.items()):
        digest.update(f"{name} {tuple(tensor.shape)} {tensor.dtype}".encode())
        digest.update(tensor.detach().cpu().contiguous().view(-1).view(torch.uint8).numpy().data)
    return digest.hexdigest()


def named_tensors(content: object) -> Iterator[tuple[str, torch.Tensor]]:
    """Those in a dictionary, and in the dictionaries inside it."""
    return _named_tensors(content, (), set())


def _named_tensors(
    content: object, keys: tuple[str, ...], seen: set[int]
) -> Iterator[tuple[str, torch.Tensor]]:
    if len(keys) > MAX_DEPTH or id(content) in seen:  # a pickle can hold itself, many times over
        return
    seen.add(id(content))
    if isinstance(content, list | tuple):
        for number, item in enumerate(content):
            if isinstance(item, dict):
                yield from _named_tensors(item, (*keys, str(number)), seen)
    elif isinstance(content, dict):
        for key, item in dict.items(content):
            if not isinstance(key, str):  # as in an optimizer's state
                continue
            if not isinstance(item, torch.Tensor):
                yield from _named_tensors(item, (*keys, key), seen)
            elif item.layout == torch.strided and not item.is_meta:
                yield ".".join((*keys, key)), item
