"""Adding a LoRA adapter's low-rank matrices to the weights that they adapt."""

import re
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor
from transformers.pytorch_utils import Conv1D

from probing.schema import Notice
from probing.sources.neural.failures import translate_errors
from probing.sources.transformer.adapter import BY_YOURSELF, Adapter
from probing.sources.transformer.deferred import deferred
from probing.sources.transformer.families import OTHER_PART, encoder_of
from probing.sources.transformer.wrapping import WRAPPERS, Weights, split_at_known
from probing_data.errors import InputError

# A model's state_dict() has the adapter's name in these, and an adapter's own file does not.
FACTOR = re.compile(
    r"\.lora_(?:embedding_(?P<table>[AB])(?:\.[^.]+)?"
    r"|(?P<linear>[AB])(?:\.[^.]+)?\.(?P<kind>weight|bias))$"
)
TRAINED_WHOLE = re.compile(r"\.modules_to_save\.[^.]+(?=\.)")
ORIGINAL = re.compile(r"\.(base_layer|original_module)(?=\.)")
PEFT_MODEL = re.compile(r"^.*?\bbase_model\.model\.")
IN_A_NETWORK = re.compile(r"\.\d+\.|emb|lora_")
HEAD = re.compile(r"classifier|head\b|\b(cls|score|pooler)\b|projector|connector")


def separate(weights: Weights) -> tuple[dict[str, Tensor], dict[str, Tensor]]:
    """A model's own weights under their own names, and those of a LoRA adapter inside it."""
    if not any(map(FACTOR.search, weights)):
        return {ORIGINAL.sub("", key): tensor for key, tensor in weights.items()}, {}
    inside = {k: v for k, v in weights.items() if FACTOR.search(k) or TRAINED_WHOLE.search(k)}
    return {ORIGINAL.sub("", k): v for k, v in weights.items() if k not in inside}, inside


def is_adapter_alone(weights: Weights) -> bool:
    """Whether they lack weights that their own LoRA matrices adapt."""
    own, inside = separate(weights)
    return any(FACTOR.sub(".weight", key) not in own for key in filter(FACTOR.search, inside))


@dataclass(frozen=True)
class Lora:
    adapter: Adapter
    tensors: Weights

    def merge_into(
        self, model: Any, on_notice: Callable[[Notice], None], *, has_head: bool
    ) -> None:
        """Each module gets a new weight, so neither a file nor a tied weight is changed."""
        name, modules = self.adapter.name, dict(model.named_modules(remove_duplicate=False))
        if has_head:  # it may have been trained under another name for the encoder
            modules = dict(model.base_model.named_modules(remove_duplicate=False)) | modules
        output = model.get_output_embeddings() if has_head else None
        with translate_errors(f"Could not apply the adapter {name}", BY_YOURSELF), torch.no_grad():
            changes = self._by_module(modules)
            for (known, path), tensors in changes.items():
                self._change(modules[known], path, tensors, is_output=modules[known] is output)
        encoder = encoder_of(model)
        if isinstance(table := encoder.get_input_embeddings(), torch.nn.Embedding):
            encoder.config.vocab_size = len(table.weight)  # it may have learned new pieces
        changed = {modules[known] for known, _ in changes}
        if changed.isdisjoint((model if has_head else encoder).modules()):
            text = f"The adapter {name} changes only parts that are not probed, such as a head."
            on_notice(Notice("adapter-without-effect", text))

    def _by_module(self, modules: dict[str, Any]) -> dict[tuple[str, str], dict[str, Tensor]]:
        """By a module's names here and in training: its `A`, `B`, `B.bias` and whole weights."""
        changes: dict[tuple[str, str], dict[str, Tensor]] = defaultdict(dict)
        taken, names = set(), modules.keys() - {""}
        for saved, tensor in self.tensors.items():
            key = ORIGINAL.sub("", TRAINED_WHOLE.sub("", WRAPPERS.sub("", saved)))
            key = PEFT_MODEL.sub("", key)
            if factor := FACTOR.search(key):
                path, role = key[: factor.start()], factor["table"] or factor["linear"]
                role += ".bias" if factor["kind"] == "bias" else ""
            else:
                path, _, role = key.rpartition(".")
            prefix, known = next(split_at_known(path, names), (path, None))
            if OTHER_PART.search(prefix) or HEAD.search(prefix):
                continue
            if known is None or not hasattr(modules[known], "weight" if factor else role):
                if IN_A_NETWORK.search(key):
                    raise self._foreign(f"this one has no place for {key}")
                continue
            if (known, role) in taken:
                raise InputError(
                    f"{self.adapter.name} holds several adapters for {known}. Save the one to "
                    "probe with save_pretrained(PATH, selected_adapters=[NAME])."
                )
            taken.add((known, role))
            changes[known, path][role] = deferred(tensor)
        return changes

    def _change(
        self, module: Any, path: str, tensors: dict[str, Tensor], *, is_output: bool
    ) -> None:
        is_table = isinstance(module, torch.nn.Embedding)
        for role in tensors.keys() - {"A", "B", "B.bias"}:
            old, new = getattr(module, role), tensors[role]
            fixed = 1 if is_table or is_output else 0  # a table may have got more rows
            self._check_shape(f"{path}.{role}", new.shape[fixed:], old.shape[fixed:])
            _set(module, role, new.to(old.dtype))
        if tensors.keys().isdisjoint("AB"):
            return
        if not tensors.keys() >= {"A", "B"}:
            raise ValueError(f"it has only one of the two matrices of {path}")
        if not (is_table or isinstance(module, torch.nn.Linear | Conv1D)):
            raise ValueError(f"{path} is a {type(module).__name__}, and no linear layer or table")
        down, up, weight = tensors["A"].float(), tensors["B"].float(), module.weight
        scale = self._scale(path, len(down))
        # Tables and GPT-2's layers keep their weights as inputs × outputs (`fan_in_fan_out`).
        left, right = (up, down) if isinstance(module, torch.nn.Linear) else (down.T, up.T)
        self._check_shape(path, (len(left), right.shape[1]), weight.shape)
        _set(module, "weight", weight.float().addmm(left, right, alpha=scale).to(weight.dtype))
        if "B.bias" in tensors:
            bias = scale * tensors["B.bias"].float() + (0 if module.bias is None else module.bias)
            _set(module, "bias", bias.to(weight.dtype))

    def _scale(self, path: str, rank: int) -> float:
        if rank != (stated := self._setting("r", "rank_pattern", path)):
            raise InputError(
                f"The adapter {self.adapter.name} has the rank {rank} at {path}, and its config "
                f"says {stated}. Give weights and a config that were saved together."
            )
        alpha = self._setting("lora_alpha", "alpha_pattern", path)
        return float(alpha / (rank**0.5 if self.adapter.settings.get("use_rslora") else rank))

    def _setting(self, name: str, exceptions: str, path: str) -> Any:
        for pattern, value in (self.adapter.settings.get(exceptions) or {}).items():
            if re.fullmatch(rf"(.*\.)?({pattern})", path):
                return value
        return self.adapter.settings.get(name, 8)  # peft's default for both

    def _check_shape(self, what: str, found: tuple[int, ...], expected: tuple[int, ...]) -> None:
        if tuple(found) != tuple(expected):
            raise self._foreign(f"{what} has the shape {list(found)}, not {list(expected)}")

    def _foreign(self, detail: str) -> InputError:
        return InputError(
            f"The adapter {self.adapter.name} belongs to another model: {detail}. Give it with "
            "the model that it was trained on."
        )


def _set(module: Any, name: str, tensor: Tensor) -> None:
    setattr(module, name, torch.nn.Parameter(tensor, requires_grad=False))
