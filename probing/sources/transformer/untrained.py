"""A transformer's architecture and tokenizer, with the weights that training would start from."""

import copy

import torch

from probing.sources.neural.failures import refusing
from probing.sources.neural.hardware import Hardware
from probing.sources.transformer.source import Parts, Transformer
from probing_data.progress import Progress


class Untrained(Transformer):
    def __init__(self, trained: Transformer, seed: int) -> None:
        super().__init__(f"{trained.name} with random weights", trained.config, trained.options)
        self.trained, self.seed = trained, seed

    def load(self, hardware: Hardware, progress: Progress) -> Parts:
        trained, tokenizer, _ = self.trained.load(hardware, progress)
        remedy = "Leave out the random-weights analysis."
        with torch.random.fork_rng([]), refusing(f"Could not build {self.name}", remedy):
            torch.default_generator.manual_seed(self.seed)
            encoder = type(trained)(copy.deepcopy(trained.config))
        # Not `to(dtype)`, which would round buffers such as rotary frequencies too.
        for weight in encoder.parameters():
            weight.data = weight.data.to(hardware.dtype)
        return Parts(encoder.to(hardware.device).eval(), tokenizer, f"seed {self.seed}")
