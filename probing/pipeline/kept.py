"""Loading a model once for several runs, such as one in each language."""

from typing import Any

from probing.sources.base import Source


class KeptModel:
    """Holds the weights of the last transformer that was run, for as long as it lives.

    Each run still has its own language code and its own trial of bfloat16.
    """

    def __init__(self) -> None:
        self._key: str | None = None
        self._loaded: dict[Any, Any] = {}

    def take(self, source: Source) -> None:
        key = source.provenance.key(language=None) if source.provenance else None
        if key is None or key != self._key:
            self._loaded.clear()
            self._key, self._loaded = key, {}
        if key:
            source.kept = self._loaded
