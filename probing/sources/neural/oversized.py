"""Mapping a safetensors file that is larger than the machine's memory.

safetensors asks for a mapping that can be written to, and Linux grants none of that size.
"""

import json
import mmap
import warnings
from pathlib import Path

import torch
from safetensors import safe_open

TYPES = {
    "F64": torch.float64,
    "F32": torch.float32,
    "F16": torch.float16,
    "BF16": torch.bfloat16,
    "I64": torch.int64,
    "I32": torch.int32,
    "I16": torch.int16,
    "I8": torch.int8,
    "U8": torch.uint8,
    "BOOL": torch.bool,
}


def map_read_only(path: Path) -> dict[str, torch.Tensor]:
    """Writing to one of these tensors would end the process."""
    # Opened by safetensors too, which checks the header against the file.
    with safe_open(path, "numpy") as checked, path.open("rb") as file:
        header = json.loads(file.read(int.from_bytes(file.read(8), "little")))
        content = memoryview(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))[file.tell() :]
        entries = {name: header[name] for name in checked.keys()}  # noqa: SIM118 (it is no dict)
    with warnings.catch_warnings(action="ignore"):  # that it is read-only
        return {
            name: _tensor(content[slice(*entry["data_offsets"])], entry["dtype"], entry["shape"])
            for name, entry in entries.items()
        }


def _tensor(content: memoryview, kind: str, shape: list[int]) -> torch.Tensor:
    if not content:
        return torch.empty(shape, dtype=TYPES[kind])
    return torch.frombuffer(content, dtype=TYPES[kind]).view(shape)
