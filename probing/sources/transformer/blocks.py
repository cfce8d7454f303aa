"""The stack of blocks in an encoder, and the states that pass through it."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import Any

import torch
from torch import Tensor


def blocks_of(encoder: Any) -> list[torch.nn.Module]:
    """Empty where the layers are not a list of modules, as in ALBERT."""
    stacks = (part for part in encoder.modules() if isinstance(part, torch.nn.ModuleList))
    depth = encoder.config.num_hidden_layers
    return list(next((stack for stack in stacks if len(stack) == depth), []))


def entering(arguments: Sequence[Any], keywords: dict[str, Any]) -> Any:
    """The hidden state among a block's arguments."""
    return arguments[0] if arguments else keywords.get("hidden_states")


def is_state(value: Any, state: Tensor) -> bool:
    return isinstance(value, Tensor) and torch.equal(value, state)


@contextmanager
def watching(blocks: Sequence[torch.nn.Module]) -> Iterator[list[tuple[Any, Any]]]:
    """What enters and what leaves each of the `blocks` that is run meanwhile."""
    passages: list[tuple[Any, Any]] = []

    def record(block: Any, arguments: Any, keywords: Any, output: Any) -> None:
        left = output[0] if isinstance(output, tuple) else output
        passages.append((entering(arguments, keywords), left))

    with ExitStack() as hooks:
        for block in blocks:
            hooks.enter_context(block.register_forward_hook(record, with_kwargs=True))
        yield passages
