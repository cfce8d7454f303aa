"""A transformer that the caller has loaded. It is left as it is: mode, device and precision."""

import copy
from pathlib import Path
from typing import Any

import torch

from probing.sources.neural.failures import refusing
from probing.sources.neural.hardware import Hardware
from probing.sources.neural.weights import fingerprint
from probing.sources.transformer.config import Config
from probing.sources.transformer.families import encoder_of
from probing.sources.transformer.source import Parts, Transformer
from probing.spec import Options
from probing_data.progress import Progress


class Loaded(Transformer):
    def __init__(self, model: Any, tokenizer: Any, options: Options) -> None:
        name = Path(model.name_or_path).name or type(model).__name__
        with refusing(f"Could not use {name}", "Give an encoder or decoder of text."):
            self.encoder = encoder_of(model)
            super().__init__(name, Config(self.encoder.config), options)
        self.tokenizer = tokenizer

    def load(self, hardware: Hardware, progress: Progress) -> Parts:
        # A copy of the modules, which shares every weight that needs no conversion.
        rescales = hasattr(self.encoder, "layers_are_rescaled")  # RWKV does, in place
        weights = {
            id(weight): torch.nn.Parameter(
                weight.detach().to(
                    hardware.device,
                    hardware.dtype if weight.is_floating_point() else None,
                    copy=rescales,
                ),
                requires_grad=False,
            )
            for weight in self.encoder.parameters()
        }
        encoder = copy.deepcopy(self.encoder, weights).to(hardware.device).eval()
        return Parts(encoder, self.tokenizer, fingerprint(self.encoder.state_dict()))
