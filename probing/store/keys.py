"""The key of a piece of work. It covers the code that does the work, too."""

import hashlib
import json
import os
import re
import sys
from contextlib import suppress
from enum import Enum
from functools import cache
from pathlib import Path
from typing import Any

import probing_data
from probing.version import __version__

# Those that compute, tokenize, or find a language's code.
LIBRARIES = re.compile(
    r"(numpy|scipy|torch|transformers|tokenizers|sentencepiece|safetensors|onnx\w*|jinja2|langcodes)"
    r"-.*\.dist-info",
    re.IGNORECASE,
)


def key_of(*parts: Any) -> str | None:
    """The `parts` are JSON's types, tuples and dataclasses.

    None if one of them is None, which stands for something that cannot be identified.
    """
    return None if any(part is None for part in parts) else _digest([_code(), parts])


def _digest(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, default=_fields).encode()).hexdigest()[:32]


def _fields(value: Any) -> Any:
    if isinstance(value, Enum):
        return value.value
    if hasattr(value, "tolist"):
        return value.tolist()
    if not hasattr(value, "__dataclass_fields__"):
        raise TypeError(f"A {type(value).__name__} cannot be part of a key.")
    return {name: getattr(value, name) for name in value.__dataclass_fields__}


@cache
def _code() -> str:
    """Our files count besides our version, which stays the same while a checkout changes."""
    packages = Path(__file__).parents[1], Path(probing_data.__file__).parent
    files = [
        (name, (status := Path(folder, name).stat()).st_size, status.st_mtime_ns)
        for package in packages
        for folder, _, names in os.walk(package)
        for name in names
        if name.endswith((".py", ".tsv")) and not name.startswith(".")
    ]
    return _digest([__version__, sys.version, sorted(files), _libraries()])


def _libraries() -> list[str]:
    """By their folders' names: `importlib.metadata` would add a twentieth to a quick run."""
    found: list[str] = []
    for folder in sys.path:
        with suppress(OSError):
            found += sorted(filter(LIBRARIES.fullmatch, os.listdir(folder)))  # noqa: PTH208
    return list(dict.fromkeys(found))
