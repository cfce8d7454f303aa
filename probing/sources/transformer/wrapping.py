"""Finding a model's weights among all that a training loop saved.

Lightning calls a weight `state_dict.model.bert.pooler.dense.bias`, and DeepSpeed
`module.bert.pooler.dense.bias`. No list of such prefixes could be complete, so the right one is
found by the names that follow it.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Container, Iterator, Mapping
from typing import TypeAlias

import torch

from probing.schema import Notice
from probing.sources.transformer.families import OTHER_PART
from probing_data.errors import InputError

Weights: TypeAlias = Mapping[str, torch.Tensor]

# torch.compile, FSDP and activation checkpointing may wrap any block, DataParallel only the whole.
WRAPPERS = re.compile(r"\b_(orig_mod|(fsdp|checkpoint)_wrapped_module)\.|^(module\.)+")
TEXT_PART = re.compile(r"^(model\.)?(language|text)_model\.")  # of a model that also sees images
AVERAGE = re.compile(r"(?i)(?<![a-z])(ema|swa|avg|averaged?|shadow)(?![a-z])")
MAX_PARTS = 40  # of a name


def unwrap(
    name: str,
    saved: Weights,
    expected: Weights,
    base: str,
    on_notice: Callable[[Notice], None],
    head: Container[str] = (),
) -> dict[str, torch.Tensor]:
    """`saved` under the names that transformers knows, which may start with `base` or a `head`."""
    weights = {WRAPPERS.sub("", key): tensor for key, tensor in saved.items()}
    copies = _copies(weights, expected)
    if not copies:  # names from an earlier release, which transformers translates, or wrong ones
        return {TEXT_PART.sub("", key): tensor for key, tensor in weights.items()}
    root = _choose(name, copies, expected, on_notice)
    if not any(map(torch.numel, copies[root].values())):
        raise sharded_by_deepspeed(name)
    others = {prefix + key for prefix in copies.keys() - {root} for key in copies[prefix]}
    kept = {key: tensor for key, tensor in weights.items() if key not in others}
    start = f"{base}." if root and base else ""
    # What lies beside the root stays, since a head may hold the tied table of pieces.
    beside = {key: tensor for key, tensor in kept.items() if not key.startswith(root)}
    inside = {start + k.removeprefix(root): v for k, v in kept.items() if k not in beside}
    return beside | _head_beside(root, beside, head) | inside


def _head_beside(root: str, beside: Weights, head: Container[str]) -> dict[str, torch.Tensor]:
    """A head lies in one of the modules around its encoder, and the innermost counts."""
    around = [root[: dot.end()] for dot in re.finditer(r"\.", root)]
    return {
        name: tensor
        for prefix in around
        for key, tensor in beside.items()
        if (name := key.removeprefix(prefix)) != key and name.partition(".")[0] in head
    }


def split_at_known(key: str, known: Container[str]) -> Iterator[tuple[str, str]]:
    """Each way to read `key` as a prefix and a known name, the shortest prefix first."""
    starts = [0, *(dot.end() for dot in re.finditer(r"\.", key))][-MAX_PARTS:]
    return ((key[:start], key[start:]) for start in starts if key[start:] in known)


def sharded_by_deepspeed(name: str) -> InputError:
    return InputError(
        f"{name} is from DeepSpeed's ZeRO stage 3, which spreads the weights over the optimizer's "
        "files. Join them with the zero_to_fp32.py that lies in its folder, and give the result."
    )


def _copies(weights: Weights, expected: Weights) -> dict[str, Weights]:
    """The prefixes that most of the expected names follow, the most complete first."""
    found: dict[str, dict[str, torch.Tensor]] = defaultdict(dict)
    for key, tensor in weights.items():
        for prefix, known in split_at_known(key, expected):
            found[prefix][known] = tensor
    ranked = sorted(found.items(), key=lambda item: -len(item[1]))
    return {prefix: copy for prefix, copy in ranked if 2 * len(copy) > len(expected)}


def _choose(
    name: str, copies: dict[str, Weights], expected: Weights, on_notice: Callable[[Notice], None]
) -> str:
    def fits(root: str) -> bool:
        return all(tensor.shape == expected[key].shape for key, tensor in copies[root].items())

    roots = [root for root in copies if not OTHER_PART.search(root)] or list(copies)
    roots = list(filter(fits, roots)) or roots[:1]
    distinct: list[str] = []
    for root in sorted(roots, key=lambda root: bool(AVERAGE.search(root))):
        if not any(_agree(copies[root], copies[earlier]) for earlier in distinct):
            distinct.append(root)
    chosen, *others = distinct
    if not others:
        return chosen
    labels = [f"'{root.rstrip('.')}'" if root else "the top level" for root in distinct]
    several = f"{name} holds several sets of weights for this model, under {' and '.join(labels)}."
    remedy = "save it by itself, with torch.save(part.state_dict(), PATH), and give that file."
    if AVERAGE.search(chosen) or not all(map(AVERAGE.search, others)):
        raise InputError(f"{several} Choose one: {remedy}")
    text = f"{several} Those under {labels[0]} were probed. To probe the moving average, {remedy}"
    on_notice(Notice("several-weights", text))
    return chosen


def _agree(one: Weights, other: Weights) -> bool:
    return all(torch.equal(one[key], other[key]) for key in one.keys() & other.keys())
