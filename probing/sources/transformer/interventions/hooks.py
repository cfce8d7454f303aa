"""Reaching into a model's forward pass: to see a layer's states, to shift them, and to reuse them.

A shift changes nothing below its layer, and in a decoder nothing before its word. So a pass that
follows an unshifted one can take the lower blocks' outputs from it, and the linear layers' outputs
at the earlier positions. That needs no knowledge of attention, masks or caches.
"""

import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import torch
from torch import Tensor
from torch.nn import Module
from transformers.pytorch_utils import Conv1D

from probing.sources.transformer.blocks import blocks_of, entering
from probing.sources.transformer.head import head_of
from probing.sources.transformer.language_model import LanguageModel

_thread = threading.local()


@dataclass
class ForwardPass:
    """What the hooks do in one pass. By default, nothing."""

    visit: Callable[[int, Tensor], Tensor] = lambda layer, states: states
    kept: dict[tuple[int, Module], Any] | None = None  # outputs, by layer and module
    start: int | None = None  # the layer of a shift. Without one, `kept` is filled and not used
    shape: tuple[int, ...] = ()  # inputs × length
    changing: Tensor | None = None  # for a decoder: the positions that a shift can reach
    layer: int = field(default=-1, init=False)  # the last one that was visited


@contextmanager
def running(forward_pass: ForwardPass) -> Iterator[None]:
    _thread.forward_pass = forward_pass
    try:
        yield
    finally:
        del _thread.forward_pass


def stack_of(model: LanguageModel) -> list[Module]:
    """The blocks. ALBERT has fewer than it has layers, and runs them several times."""
    lists = (part for part in model.encoder.modules() if isinstance(part, torch.nn.ModuleList))
    return blocks_of(model.encoder) or list(next(lists, []))


@contextmanager
def hooked(model: LanguageModel) -> Iterator[None]:
    """Meanwhile, each pass of the model must be `running`."""
    blocks, depth = stack_of(model), model.encoder.config.num_hidden_layers
    with ExitStack() as undo:

        def wrap(part: Module, wrapper: Callable[..., Any]) -> None:
            vars(part)["forward"] = partial(wrapper, part, part.forward)
            undo.callback(vars(part).pop, "forward")

        # A layer's states are those that enter a block, and the last one's enter the head.
        for part in [*blocks, *head_of(model.model).values()]:
            hook = partial(_visit, range(depth) if part in blocks else [depth])
            undo.enter_context(part.register_forward_pre_hook(hook, prepend=True, with_kwargs=True))
        for block in blocks:
            wrap(block, _block)
            for part in block.modules():
                if type(part) in (torch.nn.Linear, Conv1D):
                    wrap(part, _linear)
        yield


def _visit(layers: range | list[int], part: Module, arguments: Any, keywords: Any) -> Any:
    now = _thread.forward_pass
    if now.layer + 1 not in layers:
        return None
    now.layer += 1
    states = now.visit(now.layer, entering(arguments, keywords))
    if arguments:
        return (states, *arguments[1:]), keywords
    return arguments, {**keywords, "hidden_states": states}


def _block(block: Module, forward: Callable[..., Any], *arguments: Any, **keywords: Any) -> Any:
    now = _thread.forward_pass
    if now.kept is not None and now.start is not None and now.layer < now.start:
        return now.kept[now.layer, block]
    output = forward(*arguments, **keywords)
    if now.kept is not None and now.start is None:
        now.kept[now.layer, block] = output
    return output


def _linear(linear: Module, forward: Callable[[Tensor], Tensor], states: Tensor) -> Tensor:
    now = _thread.forward_pass
    if now.kept is None or now.changing is None or states.shape[:-1] != now.shape:
        return forward(states)
    if now.start is None:
        output = forward(states)
        now.kept[now.layer, linear] = output.flatten(0, 1).clone()
        return output
    fresh = forward(states.flatten(0, 1)[now.changing])
    # In place, since each pass overwrites the same positions.
    reused: Tensor = now.kept[now.layer, linear].index_copy_(0, now.changing, fresh)
    return reused.unflatten(0, now.shape)  # type: ignore[no-untyped-call,no-any-return]
