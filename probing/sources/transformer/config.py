"""A transformer's config, less everything in it that would fetch or run something."""

import json
import re
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from transformers import CONFIG_MAPPING, AutoConfig

from probing.schema import Notice
from probing.sources.base import Layer
from probing.sources.neural.failures import translate_errors
from probing.sources.neural.folder import CONFIG
from probing.sources.transformer.families import UNLISTED, is_text_model, text_part
from probing.sources.transformer.layout import Layout
from probing.sources.transformer.quiet import quiet_transformers
from probing_data.errors import InputError
from probing_data.options import several

MAX_LAYERS = 256
# Settings that name code, files or other models, and those of heads and outputs.
# `__float__` is how transformers writes an infinity.
DROPPED = re.compile(
    r"^_(?!_float__$)|auto_map|_implementation|backbone|transformers_weights|custom_pipelines"
    r"|fusion_config|configuration_files"
    r"|^(num_labels|id2label|label2id|problem_type|return_dict|output_(attentions|hidden_states))$"
)
# Two checkpoints of one model agree on these.
ARCHITECTURE = (
    "model_type",
    "num_hidden_layers",
    "hidden_size",
    "num_attention_heads",
    "intermediate_size",
    "vocab_size",
)


@dataclass(frozen=True)
class Config:
    settings: Any  # transformers' PreTrainedConfig
    notices: tuple[Notice, ...] = ()
    saved_as: tuple[str, ...] = ()  # the classes of the whole model, of which this may be a part

    @property
    def layers(self) -> tuple[Layer, ...]:
        width = self.settings.hidden_size
        last = getattr(self.settings, "word_embed_proj_dim", width)  # OPT projects its output
        widths = [width] * self.settings.num_hidden_layers + [last]
        return tuple(Layer(f"hidden.{number}", width) for number, width in enumerate(widths))

    def differs_from(self, other: "Config") -> str | None:
        for key in ARCHITECTURE:
            ours, theirs = getattr(self.settings, key, None), getattr(other.settings, key, None)
            if ours != theirs:
                return f"its {key} is {theirs}, not {ours}"
        return None


def read_config(layout: Layout) -> Config:
    name = layout.folder.name
    saved = layout.folder.json(layout.prefix + CONFIG)
    with (
        quiet_transformers(),
        translate_errors(f"Could not use {CONFIG} of {name}", "Save the model again."),
    ):
        if saved.get("quantization_config"):
            raise InputError(f"{name} is quantised. Probe the model that it was made from.")
        settings = _harmless(text_part(saved), name)
        _check_kind(settings.get("model_type"), name)
        with tempfile.TemporaryDirectory() as clean:
            Path(clean, CONFIG).write_text(json.dumps(settings))
            if unlisted := UNLISTED.get(settings["model_type"]):
                built = unlisted.config_class.from_pretrained(clean)
            else:
                built = AutoConfig.from_pretrained(clean, trust_remote_code=False)
        built.name_or_path = name
        notices = (_own_code(name, built.model_type),) if "auto_map" in saved else ()
        config = Config(built, notices, tuple(map(str, several(saved.get("architectures")))))
        if not all(isinstance(layer.width, int) and layer.width > 0 for layer in config.layers):
            raise ValueError("its hidden_size is not a positive number")
    return config


def _harmless(value: Any, name: str) -> Any:
    if isinstance(value, list):
        return [_harmless(item, name) for item in value]
    if not isinstance(value, dict):
        return value
    if value.get("model_type") in CONFIG_MAPPING:
        _check_kind(value["model_type"], name)
    for key, count in value.items():
        if re.search("layers?$", key) and isinstance(count, int) and count > MAX_LAYERS:
            raise InputError(f"{name} has {key} = {count:,}, and the limit is {MAX_LAYERS}.")
    return {key: _harmless(item, name) for key, item in value.items() if not DROPPED.search(key)}


def _check_kind(kind: Any, name: str) -> None:
    if kind is None:
        raise InputError(
            f'{CONFIG} of {name} does not say what model it is. Add its "model_type", such as '
            '"bert".'
        )
    if is_text_model(kind):
        return
    if kind not in CONFIG_MAPPING:
        raise InputError(
            f"{name} is of the type '{kind}', which the installed transformers does not have, and "
            "code that comes with a model is never run. Update transformers, or load the model "
            "yourself and give probing.probe the pair (model, tokenizer)."
        )
    raise InputError(f"{name} is a {kind} model, not a model of text. Choose one that is.")


def _own_code(name: str, kind: str) -> Notice:
    return Notice(
        "own-code-ignored",
        f"{name} comes with code of its own, which is never run. It was run as transformers' "
        f"{kind}; if its code computes something else, these are not its vectors.",
    )
