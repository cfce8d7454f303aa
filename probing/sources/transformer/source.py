"""What a transformer on disk and one in memory have in common."""

import copy
from abc import abstractmethod
from collections.abc import Sequence
from math import isnan
from typing import Any, NamedTuple

import torch

from probing.schema import Notice
from probing.sources.base import Extraction, Source
from probing.sources.neural.failures import translate_errors
from probing.sources.neural.hardware import Hardware, choose_hardware
from probing.sources.transformer.config import Config
from probing.sources.transformer.encoding import Encoding
from probing.spec import Options
from probing_data.progress import Progress, portion
from probing_data.task import Target

MIN_COSINE = 0.99  # between a piece's state in bfloat16 and in float32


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
        hardware = choose_hardware(self.options, on_trial=True)
        encoding, fingerprint = self._prepare(hardware, targets, layers, portion(progress, 0, 0.1))
        notices = self.config.notices
        if (
            hardware.precision == "bfloat16"
            and not (cosine := encoding.cosine_with_float32()) >= MIN_COSINE
        ):
            if self.options.precision == "auto":
                del encoding  # so that only one copy of the weights is in memory
                hardware = choose_hardware(self.options)
                encoding, _ = self._prepare(hardware, targets, layers, portion(progress, 0.1, 0.1))
            elif not isnan(cosine):
                notices += (_rounded(self.name, cosine),)
        return Extraction(
            encoding.run(portion(progress, 0.1, 1)),
            encoding.found,
            fingerprint,
            hardware.precision,
            self.options.pooling,
            notices=notices + encoding.notices,
        )

    def needs_float32(
        self, targets: Sequence[Target], layers: Sequence[str], progress: Progress
    ) -> bool:
        """Whether `auto` would come to float32 for these targets and layers."""
        hardware = choose_hardware(self.options, on_trial=True)
        if hardware.precision == "float32":
            return True
        encoding, _ = self._prepare(hardware, targets, layers, progress)
        return not encoding.cosine_with_float32() >= MIN_COSINE

    def _prepare(
        self,
        hardware: Hardware,
        targets: Sequence[Target],
        layers: Sequence[str],
        progress: Progress,
    ) -> tuple[Encoding, str]:
        progress(f"Loading {self.name}", 0)
        encoder, tokenizer, fingerprint = self.load(hardware, progress)
        requested = {
            number: layer for number, layer in enumerate(self.layers) if layer.name in layers
        }
        return Encoding(
            self.name, encoder, tokenizer, targets, requested, self.options
        ), fingerprint

    def with_random_weights(self, seed: int) -> Source:

        return Untrained(self, seed)

    def differs_from(self, other: Source) -> str | None:
        if not isinstance(other, Transformer):
            return f"it is no {self.format}"
        return self.config.differs_from(other.config)


def _rounded(name: str, cosine: float) -> Notice:
    return Notice(
        "low-precision",
        f"bfloat16 changes the vectors of {name}: on a sample, their cosine with those of float32 "
        f"is as low as {cosine:.2f}. Choose the precision auto or float32.",
    )


class Untrained(Transformer):
    def __init__(self, trained: Transformer, seed: int) -> None:
        super().__init__(f"{trained.name} with random weights", trained.config, trained.options)
        self.trained, self.seed = trained, seed

    def load(self, hardware: Hardware, progress: Progress) -> Parts:
        trained, tokenizer, _ = self.trained.load(hardware, progress)
        remedy = "Leave out the random-weights analysis."
        with torch.random.fork_rng([]), translate_errors(f"Could not build {self.name}", remedy):
            torch.default_generator.manual_seed(self.seed)
            encoder = type(trained)(copy.deepcopy(trained.config))
        # Not `to(dtype)`, which would round buffers such as rotary frequencies too.
        for weight in encoder.parameters():
            weight.data = weight.data.to(hardware.dtype)
        return Parts(encoder.to(hardware.device).eval(), tokenizer, f"seed {self.seed}")
