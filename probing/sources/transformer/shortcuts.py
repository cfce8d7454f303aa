"""Leaving work out of a forward pass on a CPU, whatever the model's architecture.

- After the last attention no position sees another, so only those that are read are multiplied.
- A product that goes straight into a GELU is computed with it, in one pass over the numbers.

What is left out is NaN, which spreads to all that depends on it. So every batch proves the
shortcuts for itself, and a model that needs what was left out is run the plain way.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from math import inf, nan
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import gelu, scaled_dot_product_attention, softmax

from probing.arrays import Floats
from probing.sources.neural.inputs import Batch
from probing.sources.transformer.products import (
    PackedWeights,
    Product,
    QuickProducts,
    has_onednn,
    quick_products,
)

ATTENTIONS = (scaled_dot_product_attention, softmax, torch.softmax, Tensor.softmax)
MOST_READ = 0.9  # of the positions; with more, picking them costs what it saves


@dataclass
class _Outline:
    """A forward pass's products, by their number in it."""

    after_attention: float = inf  # the first one that no attention follows
    before_gelu: set[int] = field(default_factory=set)


class Shortcuts:
    """Those of one model. Several threads may take them at once."""

    def __init__(self, model: torch.nn.Module) -> None:
        self._device = next(model.parameters()).device
        self.apply = has_onednn(self._device)
        self._packed = PackedWeights(model)
        self._outline: _Outline | None = None

    @contextmanager
    def learning(self) -> Iterator[None]:
        """From one forward pass, which ends where the later ones will."""
        if not self.apply:
            yield
            return
        self._outline = _Outline()
        with _Outlining(self._outline):
            yield

    def run(self, batch: Batch, forward: Callable[[], list[Floats]]) -> list[Floats]:
        """`forward` runs the model on the `batch`, and gives what it reads in rising layers."""
        if outline := self._outline:
            with suppress(RuntimeError), _Shortened(self._packed, outline, batch):
                results = forward()
                if np.isfinite(results[-1]).all():
                    return results
        with quick_products(self._device):
            results = forward()
        self._outline = None  # only now, since a lack of memory says nothing against them
        return results


class _Outlining(QuickProducts):
    def __init__(self, outline: _Outline) -> None:
        super().__init__()
        self._outline = outline
        self._products = 0
        self._latest = torch.empty(0)

    def multiply(self, product: Product, approximate: str | None = None) -> Tensor:
        self._products += 1
        self._latest = super().multiply(product)
        return self._latest

    def call(self, function: Callable[..., Any], given: Any, named: dict[str, Any]) -> Any:
        if function in ATTENTIONS:
            self._outline.after_attention = self._products
        elif function is gelu and given and _is_all_of(given[0], self._latest):
            self._outline.before_gelu.add(self._products - 1)
        return super().call(function, given, named)


class _Shortened(QuickProducts):
    def __init__(self, packed: PackedWeights, outline: _Outline, batch: Batch) -> None:
        super().__init__(packed)
        self._outline = outline
        self._read, self._positions = torch.from_numpy(batch.pool.positions), batch.ids.size
        self._products = 0
        self._postponed: tuple[Tensor, Product] | None = None  # and what stands in for its result

    def multiply(self, product: Product, approximate: str | None = None) -> Tensor:
        self._products += 1
        if self._products - 1 not in self._outline.before_gelu:
            return self._where_read(product)
        stand_in = product.states.new_full((), nan).expand(_shape_of(product))
        self._postponed = stand_in, product
        return stand_in

    def call(self, function: Callable[..., Any], given: Any, named: dict[str, Any]) -> Any:
        if function is gelu and self._postponed and _is_all_of(given[0], self._postponed[0]):
            (_, product), self._postponed = self._postponed, None
            return self._where_read(product, named.get("approximate", "none")).view_as(given[0])
        return super().call(function, given, named)

    def _where_read(self, product: Product, approximate: str | None = None) -> Tensor:
        states, read = product.states, self._read
        if (
            self._products <= self._outline.after_attention
            or product.rows != self._positions
            or len(read) > MOST_READ * self._positions
        ):
            return super().multiply(product, approximate)
        picked = product._replace(states=states.flatten(0, -2).index_select(0, read))
        result = states.new_full(_shape_of(product), nan)
        result.flatten(0, -2).index_copy_(0, read, super().multiply(picked, approximate))
        return result


def _shape_of(product: Product) -> tuple[int, ...]:
    return *product.states.shape[:-1], len(product.matrix)


def _is_all_of(view: Tensor, tensor: Tensor) -> bool:
    """Whether it is the `tensor` with its rows grouped in another way, or not even that."""
    return (
        view.data_ptr() == tensor.data_ptr()
        and view.numel() == tensor.numel()
        and view.shape[-1:] == tensor.shape[-1:]
        and view.is_contiguous() == tensor.is_contiguous()
    )
