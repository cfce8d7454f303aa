"""A transformer that the caller has loaded. It is left as it is: mode, device and precision."""

import copy
import hashlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import torch

from probing.schema import Notice, Objective
from probing.sources.base import Identity
from probing.sources.neural.failures import translate_errors
from probing.sources.neural.hardware import Hardware
from probing.sources.neural.weights import fingerprint
from probing.sources.transformer.chat import default_template
from probing.sources.transformer.config import Config
from probing.sources.transformer.families import encoder_of
from probing.sources.transformer.head import check_trained
from probing.sources.transformer.placement import to_be_placed
from probing.sources.transformer.source import Transformer
from probing.spec import Options
from probing_data.errors import InputError
from probing_data.progress import Progress

# These do their work around the model's forward pass, and the encoder is run by itself.
AROUND_THE_MODEL = ("num_virtual_tokens", "alora_invocation_tokens", "xlora_depth", "n_skills")
# What decides the output of one of peft's layers, besides its weights.
STATE = ("scaling", "active_adapters", "disable_adapters")


class Loaded(Transformer):
    def __init__(self, model: Any, tokenizer: Any, options: Options) -> None:
        name = Path(model.name_or_path).name or type(model).__name__
        classes = tuple(kind.__name__ for kind in type(model).__mro__)
        with translate_errors(f"Could not use {name}", "Give an encoder or decoder of text."):
            self.encoder = encoder_of(model)
            super().__init__(name, Config(self.encoder.config, saved_as=classes), options)
        self.model, self.tokenizer = model, tokenizer

    def build(
        self, hardware: Hardware, progress: Progress, head: Objective | None = None
    ) -> tuple[Any, tuple[Notice, ...]]:
        original = self.model if head else self.encoder
        # A copy of the modules, which shares every weight that needs no conversion.
        rescales = hasattr(self.encoder, "layers_are_rescaled")  # RWKV does, in place
        weights = {
            id(weight): to_be_placed(weight, hardware, copy=rescales)
            for weight in original.parameters()
        }
        return copy.deepcopy(original, weights), ()

    def check_head(self) -> Objective:
        objective = super().check_head()
        check_trained(self.name, self.model)
        return objective

    def load_tokenizer(self) -> Any:
        return self.tokenizer

    def chat_template(self) -> str | None:
        return default_template(self.tokenizer.chat_template)

    def holds(self, weights: Mapping[str, torch.Tensor]) -> bool:
        places = {tensor.data_ptr() for tensor in weights.values()}
        return all(weight.data_ptr() in places for weight in self.encoder.parameters())

    def identify(self) -> Identity:
        return self._identify(self.encoder)

    def identify_with_head(self) -> Identity:
        return self._identify(self.model)

    def _identify(self, network: Any) -> Identity:
        return Identity(fingerprint(network.state_dict()), "weights")


class LoadedWithAdapter(Loaded):
    def __init__(self, model: Any, tokenizer: Any, options: Options) -> None:
        for settings in model.peft_config.values():
            if any(getattr(settings, name, None) for name in AROUND_THE_MODEL):
                raise InputError(
                    f"The model has an adapter with a {type(settings).__name__} that acts on its "
                    "input, which Linspector cannot apply. Probe the model without it."
                )
        if hasattr(model, "get_base_model"):
            model = model.get_base_model()
        super().__init__(model, tokenizer, options)

    def _identify(self, network: Any) -> Identity:
        layers = (part for part in network.modules() if hasattr(part, "adapter_layer_names"))
        states = [[getattr(layer, name, None) for name in STATE] for layer in layers]
        weights = super()._identify(network).fingerprint
        return Identity(hashlib.sha256(f"{weights} {states}".encode()).hexdigest(), "weights")
