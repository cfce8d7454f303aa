"""Quicker kernels for a model's matrix products and attention on a CPU.

torch gives float32 products to MKL, which is half as fast as oneDNN on AMD CPUs.
"""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from functools import cache
from typing import Any, NamedTuple, cast

import torch
from torch import Tensor
from torch.nn import Embedding, Parameter
from torch.nn.functional import gelu, linear, scaled_dot_product_attention
from torch.overrides import TorchFunctionMode

from probing.sources.transformer.attention import short_attention
from probing_data import memory

FEWEST_PRODUCTS = 10**7  # below that, oneDNN takes longer to set up than it saves
MANY_ROWS = 256  # of a product; fewer are a trial or a few words, which need no packed weights
MOST_PACKED = 400e6  # bytes of weights: a base model's blocks in float32
PACKED_SHARE = 0.05  # of the memory

mkldnn = torch.ops.mkldnn


class Product(NamedTuple):
    states: Tensor
    weight: Tensor
    bias: Tensor | None = None
    transposed: bool = False  # the weight is inputs × outputs, as GPT-2's are

    @property
    def matrix(self) -> Tensor:
        """Outputs × inputs."""
        return self.weight.T if self.transposed else self.weight

    @property
    def rows(self) -> int:
        return self.states.shape[:-1].numel()


def has_onednn(device: torch.device) -> bool:
    has_both = torch.backends.mkldnn.is_available() and torch.backends.mkl.is_available()  # type: ignore[no-untyped-call]
    return bool(has_both) and device.type == "cpu"


def quick_products(device: torch.device) -> AbstractContextManager[Any]:
    """It holds for this thread alone."""
    return QuickProducts() if has_onednn(device) else nullcontext()


class PackedWeights:
    """Copies in the order that oneDNN reads, which it would otherwise make for every product.

    A large model has none, so that its memory does not double.
    """

    def __init__(self, model: torch.nn.Module) -> None:
        tables = {id(part.weight) for part in model.modules() if isinstance(part, Embedding)}
        weights = [each for each in model.parameters() if each.ndim == 2 and id(each) not in tables]
        size = sum(weight.numel() * weight.element_size() for weight in weights)
        fits = size <= min(MOST_PACKED, PACKED_SHARE * memory.limit())
        self._weights = {id(weight): weight for weight in weights} if fits else {}
        self._packed: dict[tuple[int, bool], Tensor] = {}

    def of(self, product: Product) -> Tensor:
        if id(product.weight) not in self._weights or product.rows < MANY_ROWS:
            return product.matrix
        if (key := (id(product.weight), product.transposed)) not in self._packed:
            self._packed[key] = mkldnn._reorder_linear_weight(product.matrix, MANY_ROWS)
        return self._packed[key]


class QuickProducts(TorchFunctionMode):
    """While it is entered, it gets this thread's calls of torch's functions."""

    def __init__(self, packed: PackedWeights | None = None) -> None:
        super().__init__()
        self._packed = packed

    def __torch_function__(
        self, function: Any, types: Any, given: Any = (), named: Any = None
    ) -> Any:
        product = None if named else _product_in(function, given)
        if product and _is_plain(product):
            return self.multiply(product)
        return self.call(function, given, named or {})

    def call(self, function: Callable[..., Any], given: Any, named: dict[str, Any]) -> Any:
        """Any function but a product."""
        is_attention = function is scaled_dot_product_attention
        if is_attention and (result := short_attention(*given, **named)) is not None:
            return result
        return function(*given, **named)

    def multiply(self, product: Product, approximate: str | None = None) -> Tensor:
        """With `approximate`, which is as for `gelu`, the result has passed through that too."""
        states, matrix, bias = product.states, product.matrix, product.bias
        if states.numel() * len(matrix) < FEWEST_PRODUCTS:
            result = linear(states, matrix, bias)
            return gelu(result, approximate=approximate) if approximate else result
        matrix = self._packed.of(product) if self._packed else matrix
        after = "gelu" if approximate else "none"
        result = mkldnn._linear_pointwise(states.contiguous(), matrix, bias, after, [], approximate)
        return cast(Tensor, result)


def _product_in(function: Any, given: Any) -> Product | None:
    match given:
        case (states, weight, bias) if function is linear:
            return Product(states, weight, bias)
        case (bias, states, weight) if function is torch.addmm and bias.ndim == 1:
            return Product(states, weight, bias, transposed=True)
    return None


def _is_plain(product: Product) -> bool:
    """Whether oneDNN takes it as it is. Subclasses of tensors have their own ways."""
    states, weight = product.states, product.weight
    return (
        type(weight) in (Tensor, Parameter)
        and weight.ndim == 2
        and states.dtype == weight.dtype
        and _multiplies(weight.dtype)
        and (weight.is_contiguous() or weight.T.is_contiguous())
    )


@cache
def _multiplies(dtype: torch.dtype) -> bool:
    is_native = dtype == torch.bfloat16 and mkldnn._is_mkldnn_bf16_supported()
    return dtype == torch.float32 or bool(is_native)
