"""The solver's arrays: NumPy's, or torch's on a GPU. It uses only what the two have in common.

A device is a name that torch knows, such as "cuda:0", or None for NumPy.
"""

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from probing.arrays import Floats, Indices

Array: TypeAlias = Any
"""Its first axis is the batch: the layers that are fitted together. With NumPy that is one."""


def namespace(array: Array) -> Any:
    return np if isinstance(array, np.ndarray) else sys.modules["torch"]


def placed(array: NDArray[Any], device: str | None) -> Array:
    if device is None:
        return array
    import torch

    return torch.tensor(array, device=device)


def beside(other: Array, values: Any) -> Array:
    """The `values` as float32, where `other` is."""
    return namespace(other).asarray(np.asarray(values, np.float32), device=other.device)


def to_numpy(array: Array) -> NDArray[Any]:
    return array if isinstance(array, np.ndarray) else array.cpu().numpy()


def gathered(layers: Sequence[Floats], rows: Indices, device: str | None) -> Array:
    """A copy of those rows of each layer."""
    if device is None:
        (vectors,) = layers
        return np.asarray(vectors[rows])[None]
    import torch

    batch = torch.empty(
        (len(layers), *rows.shape, layers[0].shape[1]), dtype=torch.float32, device=device
    )
    for member, vectors in zip(batch, layers, strict=True):
        member.copy_(torch.from_numpy(vectors[rows]))
    return batch


def dot(one: Array, other: Array) -> Array:
    """Batch × 1 × 1, so that it scales each member of a batch."""
    flat = (each.reshape(len(each), -1) for each in (one, other))
    return namespace(one).linalg.vecdot(*flat)[:, None, None]


def device_for_fits(device: Any) -> str | None:
    """Where probes are fitted on states that come from this device of torch's or NumPy's.

    On a processor NumPy is quicker than torch, and Apple's GPUs lack an operation that we need.
    """
    return str(device) if getattr(device, "type", None) == "cuda" else None


def free_bytes(device: str) -> int:
    import torch

    from probing import device_memory

    return device_memory.free_bytes(torch.device(device))


def device_failures() -> tuple[type[Exception], ...]:
    """After these the processor may still succeed: it has more memory, and works in float64."""
    import torch

    return torch.OutOfMemoryError, torch.linalg.LinAlgError  # type: ignore[attr-defined]


@contextmanager
def ready_for_fits(device: str | None) -> Iterator[None]:
    """To be entered before several threads use the device."""
    if device is None:
        yield
        return
    import torch

    # torch loads its solvers on first use, and fails if two threads do that at once.
    with suppress(*device_failures()):
        torch.linalg.eigh(torch.eye(2, device=device))
    # A training script often lets torch round to 10 bits, with which no fit converges.
    matmul = torch.backends.cuda.matmul
    before, matmul.fp32_precision = matmul.fp32_precision, "ieee"
    try:
        yield
    finally:
        matmul.fp32_precision = before
