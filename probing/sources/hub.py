"""Models on the Hugging Face Hub."""

from dataclasses import dataclass

from probing.options import Options
from probing.sources.base import Source


@dataclass(frozen=True)
class Revision:
    """A branch, tag or commit of a Hub model, as a checkpoint. Never taken for a path."""

    name: str


def open_name(name: str, options: Options) -> Source | None:
    return None
