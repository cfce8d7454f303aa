"""A result that can be read again from its JSON."""

import os
from abc import abstractmethod
from collections.abc import Mapping
from typing import Any, Self

from probing.exports import Exportable
from probing.results.saved import load_json


class SavedResult(Exportable):
    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Self:
        """Read a result that this or an earlier version saved."""
        return cls.from_dict(*load_json(path))

    @classmethod
    @abstractmethod
    def from_dict(cls, content: Mapping[str, Any], name: str = "This") -> Self:
        """From what `to_dict` gave. `name` is what an error calls the `content`."""
