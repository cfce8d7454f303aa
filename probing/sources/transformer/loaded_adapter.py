"""A loaded transformer with peft's layers inside it, which run as the caller has set them."""

import hashlib
from typing import Any

from probing.sources.neural.hardware import Hardware
from probing.sources.transformer.loaded import Loaded
from probing.sources.transformer.source import Parts
from probing.spec import Options
from probing_data.errors import InputError
from probing_data.progress import Progress

# These do their work around the model's forward pass, and the encoder is run by itself.
AROUND_THE_MODEL = ("num_virtual_tokens", "alora_invocation_tokens", "xlora_depth", "n_skills")
# What decides the output of one of peft's layers, besides its weights.
STATE = ("scaling", "active_adapters", "disable_adapters")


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

    def load(self, hardware: Hardware, progress: Progress) -> Parts:
        parts = super().load(hardware, progress)
        layers = (part for part in self.encoder.modules() if hasattr(part, "adapter_layer_names"))
        states = [[getattr(layer, name, None) for name in STATE] for layer in layers]
        fingerprint = hashlib.sha256(f"{parts.fingerprint} {states}".encode()).hexdigest()
        return parts._replace(fingerprint=fingerprint)
