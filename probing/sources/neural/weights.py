"""Reading a file of weights without running anything in it."""

import hashlib
import warnings
import zipfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import torch
from safetensors.torch import load_file

from probing.sources.files import File
from probing.sources.neural.folder import existing_path
from probing.sources.unreadable import is_weights
from probing_data.errors import InputError

MOST_SHARING = 4  # numbers for each byte of a file: tied weights are stored once


def weights_file(checkpoint: Any) -> Path | None:
    """The file that `checkpoint` names, if it holds weights alone."""
    path = existing_path(checkpoint)
    return path if path and path.is_file() and is_weights(File(path)) else None


def load_weights(path: Path) -> dict[str, torch.Tensor]:
    """The named tensors of a safetensors or torch file, mapped from disk where its form allows."""
    file = File(path)
    if not is_weights(file):
        raise InputError(
            f"{file.name} holds no weights as safetensors or torch.save write them. "
            "Download it again; in a Git clone, run `git lfs pull`."
        )
    try:
        weights = load_file(path) if file.head[8:9] == b"{" else _unpickle(path, file.head)
    except MemoryError:
        raise
    except Exception as error:  # damaged bytes fail in these libraries with every kind of error
        raise InputError(
            f"{file.name} is damaged, or holds more than plain tensors, which could run code and "
            "is never loaded. Copy it again, or save the model's state_dict() with safetensors."
        ) from error
    if not isinstance(weights, Mapping) or not all(map(_is_named_tensor, weights.items())):
        raise InputError(
            f"{file.name} holds something other than a model's named tensors, such as an "
            "optimizer's state. Give the file with the model's state_dict()."
        )
    # A view can repeat one stored number any number of times.
    if sum(map(torch.numel, weights.values())) > MOST_SHARING * file.size:
        raise InputError(
            f"{file.name} claims more numbers than it holds. Save the weights with safetensors."
        )
    return dict(weights)


def fingerprint(weights: Mapping[str, torch.Tensor]) -> str:
    """A hash of the names, shapes and values, whatever file they came from."""
    digest = hashlib.sha256()
    for name, tensor in sorted(weights.items()):
        digest.update(f"{name} {tuple(tensor.shape)} {tensor.dtype}".encode())
        digest.update(tensor.detach().cpu().contiguous().view(-1).view(torch.uint8).numpy().data)
    return digest.hexdigest()


def _unpickle(path: Path, head: bytes) -> object:
    zipped = head.startswith(b"PK")
    if zipped:
        with zipfile.ZipFile(path) as archive:
            # torch.save never compresses, and a compressed entry could unpack to any size.
            if any(entry.compress_type != zipfile.ZIP_STORED for entry in archive.infolist()):
                raise ValueError("a compressed entry")
    with warnings.catch_warnings(action="ignore"):
        return torch.load(path, map_location="cpu", weights_only=True, mmap=zipped)


def _is_named_tensor(item: tuple[object, object]) -> bool:
    name, tensor = item
    return (
        isinstance(name, str)
        and isinstance(tensor, torch.Tensor)
        and tensor.layout == torch.strided
        and not tensor.is_meta
    )
