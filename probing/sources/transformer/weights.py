"""Building a transformer's encoder from its weights, none of which may be missing."""

import copy
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import psutil
import torch
from transformers import MODEL_FOR_TEXT_ENCODING_MAPPING, MODEL_MAPPING

from probing.sources.neural.failures import refusing
from probing.sources.transformer.containment import contained
from probing_data.errors import InputError

TEXT_PART = re.compile(r"^(model\.)?(language|text)_model\.")  # of a model that also sees images
WRAPPERS = re.compile(r"^(module\.|_orig_mod\.)+")  # left by DataParallel and torch.compile
# Building allocates whatever is missing, so a config may not promise far more than is there.
MAX_SHORTFALL = 4


def check_memory(name: str, settings: Any, dtype: torch.dtype) -> None:
    """By the config alone, so that nothing is downloaded in vain."""
    with _building(name):
        needed = _count_weights(settings) * dtype.itemsize
    if needed > (memory := psutil.virtual_memory().total):
        raise InputError(
            f"The weights of {name} take {needed / 1e9:,.0f} GB, and this machine has "
            f"{memory / 1e9:,.0f} GB of memory. Choose a smaller model, or a larger machine."
        )


def build_encoder(name: str, settings: Any, saved: Mapping[str, torch.Tensor], dtype: Any) -> Any:
    """The model without any head or decoder. Weights of type `dtype` stay mapped from disk."""
    weights = {TEXT_PART.sub("", WRAPPERS.sub("", key)): tensor for key, tensor in saved.items()}
    with _building(name):
        needed = _count_weights(settings)
        if needed > MAX_SHORTFALL * (present := sum(map(torch.numel, weights.values()))):
            raise _missing(name, f"it has {present:,} of {needed:,} numbers")
        model, outcome = _model_class(settings).from_pretrained(
            None,
            config=settings,
            state_dict=weights,
            dtype=dtype,
            ignore_mismatched_sizes=True,  # so that they are listed, and refused below
            output_loading_info=True,
        )
        outcome["missing_keys"] -= _restore_tied_table(model, weights, outcome["missing_keys"])
    _check(name, model, outcome)
    return encoder_of(model)


def encoder_of(model: Any) -> Any:
    """The part of a model that gives its `hidden_states`, or its `encoder_hidden_states`."""
    base = model.base_model
    return base.get_encoder() if model.config.is_encoder_decoder else base


@contextmanager
def _building(name: str) -> Iterator[None]:
    with contained(), refusing(f"Could not build {name}", "Save the model again."):
        yield


def _model_class(settings: Any) -> Any:
    kind, encoders = type(settings), MODEL_FOR_TEXT_ENCODING_MAPPING
    classes = (encoders if kind in encoders else MODEL_MAPPING)[kind]
    return classes[0] if isinstance(classes, tuple) else classes


def _count_weights(settings: Any) -> int:
    with torch.device("meta"):
        return int(_model_class(settings)(copy.deepcopy(settings)).num_parameters())


def _restore_tied_table(
    model: Any, weights: Mapping[str, torch.Tensor], missing: set[str]
) -> set[str]:
    """The names of the table of pieces, if it was missing and is now filled.

    safetensors keeps tied weights under one name, which may be that of a head or decoder.
    """
    if not (missing and getattr(model.config, "tie_word_embeddings", False)):
        return set()
    table = model.get_input_embeddings().weight
    names = {key for key, each in model.named_parameters(remove_duplicate=False) if each is table}
    stored = [tensor for tensor in weights.values() if tensor.shape == table.shape]
    if not names <= missing or len(stored) != 1:
        return set()
    table.data = stored[0].to(table.dtype)
    return names


def _check(name: str, model: Any, outcome: dict[str, Any]) -> None:
    in_encoder = {
        id(weight)
        for part in encoder_of(model).modules()
        if "Sinusoidal" not in type(part).__name__  # computed, so Marian does not save them
        for weight in part.parameters(recurse=False)
    }
    used = {
        key
        for key, weight in model.named_parameters(remove_duplicate=False)
        if id(weight) in in_encoder and not key.startswith("pooler")
    }
    if missing := used.intersection(outcome["missing_keys"]):
        raise _missing(name, f"it lacks {_some(missing)}")
    for key, found, expected in sorted(outcome["mismatched_keys"]):
        if key in used:
            raise _foreign(name, f"{key} has the shape {list(found)}, not {list(expected)}")
    stacks = tuple({match[0] for key in used if (match := re.match(r".*?\.(?=\d+\.)", key))})
    surplus = [
        key
        for key in outcome["unexpected_keys"]
        if key.removeprefix(f"{model.base_model_prefix}.").startswith(stacks)
        and key.endswith(".weight")
    ]
    if surplus:
        raise _foreign(name, f"its config has no place for {_some(surplus)}")


def _some(keys: Iterable[str]) -> str:
    first, *others = sorted(keys)
    return f"{first} and {len(others)} more" if others else first


def _missing(name: str, detail: str) -> InputError:
    return InputError(
        f"Weights of the encoder are missing from {name}: {detail}. It would be probed at random "
        "weights. Save the whole model with save_pretrained."
    )


def _foreign(name: str, detail: str) -> InputError:
    return InputError(
        f"The weights of {name} belong to another model: {detail}. Give weights and a config "
        "that were saved together."
    )
