"""Building a transformer's encoder from its weights, none of which may be missing."""

import copy
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import torch

from probing.schema import Notice, Objective
from probing.sources.neural.failures import translate_errors
from probing.sources.transformer.adapter import BY_YOURSELF
from probing.sources.transformer.deferred import deferred, deferring
from probing.sources.transformer.families import encoder_of, model_class
from probing.sources.transformer.head import check_loaded, check_trained, class_with_head, head_of
from probing.sources.transformer.lora import Lora
from probing.sources.transformer.quiet import quiet_transformers
from probing.sources.transformer.wrapping import unwrap
from probing_data.errors import InputError

ADAPTER_WEIGHT = re.compile(r"lora|ia3|adapter|trainable_tokens")
PROMPT = re.compile(r"prefix_(encoder|tuning)|prompt_(encoder|embedding|tuning)|soft_prompt")
# Constants that earlier releases of transformers saved with the weights.
CONSTANT = re.compile(r"(attn|attention)\.(masked_)?bias$|inv_freq|mask|position|_extra_state")
# Building allocates whatever is missing, so a config may not promise far more than is there.
MAX_SHORTFALL = 4


def empty_encoder(name: str, settings: Any, dtype: torch.dtype) -> Any:
    """By the config alone. Its weights have only shapes and a type."""
    with _building(name):
        return encoder_of(_empty_model(settings, model_class(settings)).to(dtype))


def build_encoder(
    name: str,
    settings: Any,
    saved: Mapping[str, torch.Tensor],
    dtype: Any,
    lora: Lora | None = None,
    on_notice: Callable[[Notice], None] = lambda notice: None,
    head: Objective | None = None,
) -> Any:
    """The model without any head or decoder, or else the whole language model with this `head`.

    Its matrices are `Deferred`, so it has to be placed before it runs.
    """
    with _building(name), deferring():
        kind = class_with_head(settings, head) if head else model_class(settings)
        empty = _empty_model(settings, model_class(settings))
        parts = head_of(_empty_model(settings, kind)) if head else {}
        base = kind.base_model_prefix
        weights = unwrap(name, saved, _used_weights(empty), base, on_notice, parts)
        needed = empty.num_parameters()
        if needed > MAX_SHORTFALL * (present := sum(map(torch.numel, weights.values()))):
            raise _missing(name, f"it has {present:,} of {needed:,} numbers")
        model, outcome = kind.from_pretrained(
            None,
            config=settings,
            state_dict={key: deferred(weight) for key, weight in weights.items()},
            dtype=dtype,
            ignore_mismatched_sizes=True,  # so that they are listed, and refused below
            output_loading_info=True,
        )
        outcome["missing_keys"] -= _restore_tied_table(model, weights, outcome["missing_keys"])
        _check(name, model, outcome, on_notice, has_head=bool(head))
        if lora:
            lora.merge_into(model, on_notice, has_head=bool(head))
    if not head:
        return encoder_of(model)
    check_trained(name, model)
    return model


@contextmanager
def _building(name: str) -> Iterator[None]:
    with quiet_transformers(), translate_errors(f"Could not build {name}", "Save the model again."):
        yield


def _empty_model(settings: Any, kind: Any) -> Any:
    with torch.device("meta"):
        return kind(copy.deepcopy(settings))


def _used_weights(model: Any) -> dict[str, torch.Tensor]:
    """Those that the hidden states depend on."""
    in_encoder = {
        id(weight)
        for part in encoder_of(model).modules()
        if "Sinusoidal" not in type(part).__name__  # computed, so Marian does not save them
        for weight in part.parameters(recurse=False)
    }
    return {
        key: weight
        for key, weight in model.named_parameters(remove_duplicate=False)
        if id(weight) in in_encoder and not key.startswith("pooler")
    }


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
    restored = torch.nn.Parameter(deferred(stored[0]).to(table.dtype), requires_grad=False)
    for owner, _, attribute in (key.rpartition(".") for key in names):
        setattr(model.get_submodule(owner), attribute, restored)
    return names


def _check(
    name: str,
    model: Any,
    outcome: dict[str, Any],
    on_notice: Callable[[Notice], None],
    *,
    has_head: bool,
) -> None:
    used = set(_used_weights(model.base_model if has_head else model))
    base = f"{model.base_model_prefix}." if has_head else ""
    if missing := used.intersection(key.removeprefix(base) for key in outcome["missing_keys"]):
        raise _missing(name, f"it lacks {_some(missing)}")
    for key, found, expected in sorted(outcome["mismatched_keys"]):
        if has_head or key in used:
            raise _foreign(name, f"{key} has the shape {list(found)}, not {list(expected)}")
    _check_unused(name, model, used, outcome["unexpected_keys"], on_notice)
    if has_head:
        check_loaded(name, model, outcome["missing_keys"], outcome["unexpected_keys"])


def _check_unused(
    name: str, model: Any, used: set[str], unused: set[str], on_notice: Callable[[Notice], None]
) -> None:
    """A head's weights play no part in the hidden states. Those inside the encoder should."""
    inside = _inside(model, unused, {key.partition(".")[0] + "." for key in used})
    if adapters := [*filter(ADAPTER_WEIGHT.search, inside), *filter(PROMPT.search, unused)]:
        raise InputError(
            f"{name} holds an adapter that Linspector cannot apply: {_some(adapters)}. "
            f"{BY_YOURSELF}"
        )
    stacks = {match[0] for key in used if (match := re.match(r".*?\.(?=\d+\.)", key))}
    if surplus := [key for key in _inside(model, unused, stacks) if key.endswith(".weight")]:
        raise _foreign(name, f"its config has no place for {_some(surplus)}")
    if idle := [key for key in inside if not CONSTANT.search(key)]:
        text = (
            f"{name} holds weights that transformers' {model.config.model_type} has no place for: "
            f"{_some(idle)}. They play no part in these vectors."
        )
        on_notice(Notice("unused-weights", text))


def _inside(model: Any, keys: Iterable[str], parts: Iterable[str]) -> list[str]:
    base, starts = f"{model.base_model_prefix}.", tuple(parts)
    return [key for key in keys if key.removeprefix(base).startswith(starts)]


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
