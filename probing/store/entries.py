"""A value at the end of a file: its arrays, then JSON, then their lengths and a checksum.

This is no pickle: reading builds plain values and our own dataclasses, and nothing else.
"""

import json
import os
import struct
from dataclasses import fields, is_dataclass
from enum import Enum
from functools import partial
from importlib import import_module
from itertools import chain
from typing import Any, BinaryIO

import numpy as np
from isal.isal_zlib import crc32

TRAILER = struct.Struct("<QQI")
SCALARS = {str, int, float, bool, type(None)}
PACKAGES = ("probing", "probing_data")
ALIGNMENT = 16


def write_entry(file: BinaryIO, value: Any) -> None:
    """After whatever the file holds already."""
    arrays = bytearray()
    text = json.dumps(_encode(value, arrays), separators=(",", ":")).encode()
    file.seek(0, os.SEEK_END)
    file.writelines(
        [arrays, text, TRAILER.pack(len(arrays), len(text), crc32(text, crc32(arrays)))]
    )
    file.flush()


def read_entry(file: BinaryIO) -> Any:
    """None if it is damaged, or was written by a version with other classes."""
    try:
        end = file.seek(-TRAILER.size, os.SEEK_END)
        array_bytes, text_bytes, checksum = TRAILER.unpack(file.read())
        file.seek(end - array_bytes - text_bytes)
        arrays, text = bytearray(file.read(array_bytes)), file.read(text_bytes)
        if crc32(text, crc32(arrays)) != checksum:
            return None
        return json.loads(text, object_hook=partial(_decode, arrays))
    except (OSError, ValueError, OverflowError, TypeError, AttributeError, ImportError):
        return None


def _encode(value: Any, arrays: bytearray) -> Any:
    """Whatever JSON would not give back as it was becomes an object, whose one key is its kind."""
    if type(value) in SCALARS:
        return value
    if isinstance(value, Enum):
        return {"class": [_name_of(value), [value.value], []]}
    if isinstance(value, list | tuple):
        return _encode_sequence(value, arrays)
    if isinstance(value, dict):
        return {"dict": [[_encode(part, arrays) for part in item] for item in value.items()]}
    if isinstance(value, np.ndarray | np.generic) and not value.dtype.hasobject:
        # The order in memory is kept, since it decides how a product is rounded.
        order: Any = "F" if value.ndim > 1 and value.flags.f_contiguous else "C"
        arrays += bytes(-len(arrays) % ALIGNMENT)
        start = len(arrays)
        arrays += value.tobytes(order)
        return {"array": [value.shape, value.dtype.str, start, order]}
    if is_dataclass(value):
        named = [[each.name, _encode(getattr(value, each.name), arrays)] for each in fields(value)]
        return {"class": [_name_of(value), [], named]}
    raise TypeError(f"A {type(value).__name__} cannot be stored.")


def _encode_sequence(items: list[Any] | tuple[Any, ...], arrays: bytearray) -> Any:
    types = set(map(type, items))
    if type(items) is tuple and types == {tuple} and set(map(type, chain(*items))) <= SCALARS:
        return {"rows": items}  # a map has thousands
    encoded = items if types <= SCALARS else [_encode(item, arrays) for item in items]
    if isinstance(items, list):
        return encoded
    return {"tuple": encoded} if type(items) is tuple else {"class": [_name_of(items), encoded, []]}


def _name_of(value: Any) -> str:
    return f"{type(value).__module__}:{type(value).__name__}"


def _decode(arrays: bytearray, tagged: dict[str, Any]) -> Any:
    ((kind, content),) = tagged.items()
    if kind == "tuple":
        return tuple(content)
    if kind == "rows":
        return tuple(map(tuple, content))
    if kind == "dict":
        return dict(content)
    if kind == "array":
        shape, dtype, start, order = content
        if np.dtype(dtype).hasobject:
            raise ValueError(dtype)
        array = np.ndarray(shape, dtype, arrays, start, order=order)
        return array if shape else array[()]
    name, positional, named = content
    return _our_class(name)(*positional, **dict(named))


def _our_class(name: str) -> Any:
    module, _, name = name.partition(":")
    found = getattr(import_module(module), name) if module.split(".")[0] in PACKAGES else object
    if found.__module__ != module or not (is_dataclass(found) or issubclass(found, Enum | tuple)):
        raise ValueError(name)
    return found
