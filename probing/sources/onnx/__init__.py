"""ONNX encoders. This module only recognises them, and imports nothing heavy."""

from pathlib import Path

from probing.options import Options
from probing.sources.base import Source


def open_folder(folder: Path, name: str, options: Options) -> Source | None:
    return None
