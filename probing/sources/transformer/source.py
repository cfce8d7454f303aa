"""What a transformer on disk and one in memory have in common."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import Any, NamedTuple

from probing.options import Options
from probing.sources.base import Extraction, Source
from probing.sources.neural.hardware import Hardware, choose_hardware
from probing.sources.transformer.config import Config
from probing.sources.transformer.encoding import encode
from probing_data.progress import Progress, portion
from probing_data.task import Target


class Parts(NamedTuple):
    encoder: Any
    tokenizer: Any
    fingerprint: str


class Transformer(Source):
    format = "Hugging Face transformer"

    def __init__(self, name: str, config: Config, options: Options) -> None:
        self.name = name
        self.config = config
        self.options = options
        self.layers = config.layers

    @abstractmethod
    def load(self, hardware: Hardware, progress: Progress) -> Parts:
        """With an encoder of our own, which is ready to run on the `hardware`."""

    def extract(
        self, targets: Sequence[Target], layers: Sequence[str], progress: Progress
    ) -> Extraction:
        hardware, pooling = choose_hardware(self.options), self.options.pooling
        progress(f"Loading {self.name}", 0)
        encoder, tokenizer, fingerprint = self.load(hardware, portion(progress, 0, 0.1))
        wanted = {number: layer for number, layer in enumerate(self.layers) if layer.name in layers}
        vectors, found = encode(
            self.name, encoder, tokenizer, targets, wanted, pooling, portion(progress, 0.1, 1)
        )
        return Extraction(
            vectors, found, fingerprint, hardware.precision, pooling, notices=self.config.notices
        )

    def with_random_weights(self, seed: int) -> Source:
        from probing.sources.transformer.untrained import Untrained

        return Untrained(self, seed)

    def differs_from(self, other: Source) -> str | None:
        if not isinstance(other, Transformer):
            return f"it is no {self.format}"
        return self.config.differs_from(other.config)
