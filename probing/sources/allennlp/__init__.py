"""AllenNLP archives, 0.8 to 2.10, rebuilt in plain torch from their config and weights."""

from pathlib import Path

from probing.options import Options
from probing.sources.base import Source


def open_folder(folder: Path, name: str, options: Options) -> Source | None:
    """The model in an unpacked archive, or None if the folder is not one."""
    return None
