"""Reading what `torch.save` wrote, with none of the code that it names."""

import re
import warnings
import zipfile
from collections import OrderedDict
from pathlib import Path
from typing import Any

import torch
from torch.serialization import get_unsafe_globals_in_checkpoint, safe_globals


def unpickle(path: Path, head: bytes) -> object:
    """Tensors and plain values. Any other object, such as a run's arguments, comes back empty."""
    zipped = head.startswith(b"PK")
    foreign = []
    if zipped:
        with zipfile.ZipFile(path) as archive:
            # torch.save never compresses, and a compressed entry could unpack to any size.
            if any(entry.compress_type != zipfile.ZIP_STORED for entry in archive.infolist()):
                raise ValueError("a compressed entry")
        foreign = get_unsafe_globals_in_checkpoint(path)
    stand_ins = safe_globals([(_stand_in(name), name) for name in foreign])
    with stand_ins, warnings.catch_warnings(action="ignore"):
        return torch.load(path, map_location="cpu", weights_only=True, mmap=zipped)


def _stand_in(name: str) -> type:
    """torch fills only real dictionaries and lists, so their relatives have to become those."""
    if re.search("(?i)dict$", name):
        return _Dictionary
    return _List if re.search("(?i)(list|deque)$", name) else _Nothing


class _Nothing:
    def __init__(self, *arguments: object) -> None:
        pass

    def __setstate__(self, state: object) -> None:
        pass


class _Dictionary:
    def __new__(cls, *arguments: object) -> Any:
        return OrderedDict()


class _List:
    def __new__(cls, *arguments: object) -> Any:
        return []
