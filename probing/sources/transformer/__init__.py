"""Hugging Face transformers. This module only recognises them, and imports nothing heavy."""

from pathlib import Path
from typing import Any

from probing.sources.base import Source
from probing.sources.neural.failures import require_extra
from probing.sources.neural.folder import Folder
from probing.sources.transformer.adapter import (
    AdapterAlone,
    chosen_adapter,
    model_beside,
    model_on_hub,
)
from probing.sources.transformer.layout import find_layout
from probing.spec import Options
from probing_data.errors import InputError


def open_folder(folder: Path, name: str, options: Options) -> Source | None:
    return open_files(Folder(folder, name), options)


def open_files(folder: Folder, options: Options) -> Source | None:
    adapter = chosen_adapter(folder, options.member)
    layout = model_beside(adapter) if adapter else find_layout(folder, options.member)
    if adapter or layout:
        require_extra("models", folder.name)
    if adapter and not layout:
        try:
            layout = model_on_hub(adapter, options)
        except InputError as refusal:
            return AdapterAlone(adapter, refusal)
    if not layout:
        return None
    from probing.sources.transformer.saved import Saved

    return Saved.of(layout, options, adapter)


def open_object(model: Any, options: Options) -> Source | None:
    """A loaded model with its tokenizer, as a pair."""
    parts = model if isinstance(model, tuple | list) and len(model) == 2 else [model]
    models = [part for part in parts if _is_a(part, "PreTrainedModel") or _is_a(part, "PeftModel")]
    tokenizers = [part for part in parts if _is_a(part, "PreTrainedTokenizerBase")]
    if not models:
        return None
    if not tokenizers:
        raise InputError(
            f"A {type(models[0]).__name__} needs its tokenizer. Give the pair (model, tokenizer)."
        )
    if hasattr(models[0], "peft_config"):
        from probing.sources.transformer.loaded import LoadedWithAdapter

        return LoadedWithAdapter(models[0], tokenizers[0], options)
    from probing.sources.transformer.loaded import Loaded

    return Loaded(models[0], tokenizers[0], options)


def _is_a(thing: Any, class_name: str) -> bool:
    return any(base.__name__ == class_name for base in type(thing).__mro__)
