"""Which part of a model reads text, and which of transformers' classes builds that part."""

import re
from importlib import import_module
from typing import Any, NamedTuple

from transformers import CONFIG_MAPPING, MODEL_FOR_TEXT_ENCODING_MAPPING, MODEL_MAPPING
from transformers.models.auto import modeling_auto

TEXT_MODELS = {
    *modeling_auto.MODEL_FOR_MASKED_LM_MAPPING_NAMES,
    *modeling_auto.MODEL_FOR_CAUSAL_LM_MAPPING_NAMES,
    *modeling_auto.MODEL_FOR_SEQ_TO_SEQ_CAUSAL_LM_MAPPING_NAMES,
    *modeling_auto.MODEL_FOR_SEQUENCE_CLASSIFICATION_MAPPING_NAMES,
    *modeling_auto.MODEL_FOR_TEXT_ENCODING_MAPPING_NAMES,
    *(kind for kind in modeling_auto.MODEL_MAPPING_NAMES if kind.endswith("_text")),
}
WITH_ENCODER_CONFIG = ("encoder-decoder", "t5gemma", "t5gemma2")
# Published with the settings of their text part at the top, beside a `vision_config`.
FLAT = ("qwen2_vl", "qwen2_5_vl")
# In the names of weights: the parts beside the one that is probed, whose blocks may look the same.
OTHER_PART = re.compile(r"decoder|vision|visual|image|audio|speech|talker|\bmtp\b")


class Unlisted(NamedTuple):
    """A text part that transformers' Auto classes do not know by itself."""

    family: str
    config: str
    model: str

    @property
    def config_class(self) -> Any:
        return self._class("configuration", self.config)

    @property
    def model_class(self) -> Any:
        return self._class("modeling", self.model)

    def _class(self, file: str, name: str) -> Any:
        module = import_module(f"transformers.models.{self.family}.{file}_{self.family}")
        return getattr(module, name)


UNLISTED = {
    "t5_gemma_module": Unlisted("t5gemma", "T5GemmaModuleConfig", "T5GemmaEncoder"),
    "t5gemma2_text": Unlisted("t5gemma2", "T5Gemma2TextConfig", "T5Gemma2TextEncoder"),
}


def is_text_model(kind: str) -> bool:
    return kind in TEXT_MODELS or kind in UNLISTED


def text_part(saved: dict[str, Any]) -> dict[str, Any]:
    """The settings of the encoder or language model, however deep a config keeps them."""
    kind = saved.get("model_type", "")
    key = "encoder" if kind in WITH_ENCODER_CONFIG else "text_config"
    if not (part := saved.get(key)):
        if kind not in FLAT:
            return saved
        part = {k: v for k, v in saved.items() if k not in ("model_type", "vision_config")}
    if "model_type" not in part and kind in CONFIG_MAPPING:
        default = CONFIG_MAPPING[kind].sub_configs.get(key)
        part = {**part, "model_type": getattr(default, "model_type", None)}
    return text_part(part)


def model_class(settings: Any) -> Any:
    if unlisted := UNLISTED.get(settings.model_type):
        return unlisted.model_class
    kind, encoders = type(settings), MODEL_FOR_TEXT_ENCODING_MAPPING
    classes = (encoders if kind in encoders else MODEL_MAPPING)[kind]
    return classes[0] if isinstance(classes, tuple) else classes


def encoder_of(model: Any) -> Any:
    """The part of a model that gives its `hidden_states`, or its `encoder_hidden_states`."""
    base = model.base_model
    if model.config.model_type in WITH_ENCODER_CONFIG:
        return encoder_of(base.encoder)
    if hasattr(model.config, "text_config"):
        for name in ("language_model", "text_model"):
            if hasattr(base, name):
                return encoder_of(getattr(base, name))
    return base.get_encoder() if model.config.is_encoder_decoder else base
