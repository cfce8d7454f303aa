"""Weights that are computed from their files only when they are needed.

Building a model converts its weights, stacks those of experts, and adds adapters to them. Done to
a `Deferred`, each such step is only noted, so a model of any size is built in no memory.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import EllipsisType
from typing import Any, Self, TypeAlias

import torch
from torch import Tensor
from torch.utils._pytree import tree_leaves, tree_map_only

aten = torch.ops.aten
CONVERSIONS = (aten._to_copy.default, aten.alias.default, aten.detach.default)

Recipe: TypeAlias = Callable[[torch.device, Tensor | EllipsisType], Tensor]
"""Computes a weight on a device: the rows that are given, or for `...` all of it."""


class Deferred(Tensor):
    """Has a shape, a type and a device, and is computed whenever it meets an ordinary tensor."""

    recipe: Recipe
    by_rows: bool  # whether a row can be had without computing the others

    def __new__(cls, like: Tensor, device: Any, recipe: Recipe, *, by_rows: bool) -> Self:
        made: Self = Tensor._make_wrapper_subclass(
            cls, like.shape, like.stride(), dtype=like.dtype, device=device
        )
        made.recipe, made.by_rows = recipe, by_rows
        return made

    @classmethod
    def of(cls, stored: Tensor) -> "Deferred":
        """It counts as being on the CPU, where transformers builds its models."""
        stored = stored.detach()

        def recipe(device: torch.device, rows: Tensor | EllipsisType) -> Tensor:
            return (stored if rows is ... else stored[rows.to(stored.device)]).to(device)

        return cls(stored, "cpu", recipe, by_rows=True)

    def on(self, device: torch.device) -> "Deferred":
        """The same, with all its steps done on that device."""
        return Deferred(self, device, self.recipe, by_rows=self.by_rows)

    def value(self) -> Tensor:
        with torch.inference_mode(False):  # else it could not stand in for a parameter
            return self.recipe(self.device, ...)

    def __repr__(self, *, tensor_contents: Any = None) -> str:  # type: ignore[override]
        return f"Deferred({list(self.shape)}, {self.dtype}, {self.device})"

    @classmethod
    def __torch_dispatch__(cls, step: Any, types: Any, given: Any = (), named: Any = None) -> Any:  # type: ignore[override]
        named, first = named or {}, given[0]
        if isinstance(first, Deferred):
            if step is aten.embedding.default and first.by_rows:
                return first.recipe(first.device, given[1])
            if step._schema.is_mutable:  # RWKV rescales its weights in place
                first.recipe, first.by_rows = _changed(first.recipe, step, given[1:], named), False
                return first
        tensors = [each for each in tree_leaves((given, named)) if isinstance(each, Tensor)]
        if (
            all(isinstance(each, Deferred) for each in tensors)
            and all("Tensor" in str(result.type) for result in step._schema.returns)
            and not torch.is_inference_mode_enabled()
        ):
            return _noted(step, given, named, tensors[0].device)
        given, named = tree_map_only(Deferred, Deferred.value, (given, named))
        return step(*given, **named)


def _noted(step: Any, given: Any, named: dict[str, Any], device: torch.device) -> Any:
    device = named.pop("device", None) or device
    shapes = step(*tree_map_only(Deferred, _empty_like, given), **named)
    if step in CONVERSIONS:
        before = given[0].recipe
        return Deferred(
            shapes, device, lambda *at: step(before(*at), **named), by_rows=given[0].by_rows
        )

    def output(number: int) -> Recipe:
        def recipe(device: torch.device, rows: Tensor | EllipsisType) -> Tensor:
            values = tree_map_only(Deferred, lambda each: each.recipe(device, ...), given)
            result: Tensor = tree_leaves(step(*values, **named))[number]
            return result[rows]

        return recipe

    if isinstance(shapes, Tensor):
        return Deferred(shapes, device, output(0), by_rows=False)
    return [Deferred(each, device, output(n), by_rows=False) for n, each in enumerate(shapes)]


def _changed(before: Recipe, step: Any, given: Any, named: dict[str, Any]) -> Recipe:
    return lambda device, rows: step(before(device, ...).clone(), *given, **named)[rows]


def _empty_like(weight: Tensor) -> Tensor:
    return torch.empty_strided(weight.shape, weight.stride(), dtype=weight.dtype, device="meta")


@contextmanager
def deferring() -> Iterator[None]:
    """For building a model, also in a caller's inference mode, where steps are done at once."""
    with torch.inference_mode(False), torch.no_grad():
        yield


def deferred(weight: Tensor) -> Tensor:
    """Only matrices are worth it. The others are copied, so that their source never changes."""
    if weight.ndim > 1 and weight.is_floating_point():
        return Deferred.of(weight)
    return weight.detach().to("cpu", copy=True)
