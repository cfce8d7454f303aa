"""Float32 matrix products by oneDNN. torch gives them to MKL, which is half as fast on AMD CPUs."""

from contextlib import AbstractContextManager, nullcontext
from typing import Any

import torch
from torch import Tensor
from torch.overrides import TorchFunctionMode

FEWEST_PRODUCTS = 10**7  # below that, oneDNN takes longer to set up than it saves


def quick_products(device: torch.device, dtype: torch.dtype) -> AbstractContextManager[Any]:
    """It holds for this thread alone."""
    has_both = torch.backends.mkldnn.is_available() and torch.backends.mkl.is_available()  # type: ignore[no-untyped-call]
    applies = has_both and device.type == "cpu" and dtype == torch.float32
    return _ByOneDnn() if applies else nullcontext()


class _ByOneDnn(TorchFunctionMode):
    def __torch_function__(
        self, function: Any, types: Any, given: Any = (), named: Any = None
    ) -> Any:
        match given if not named else ():
            case (states, weight, bias) if function is torch.nn.functional.linear:
                return _linear(states, weight, bias)
            case (bias, states, weight) if function is torch.addmm and bias.ndim == 1:  # GPT-2's
                return _linear(states, weight.T, bias)
        return function(*given, **(named or {}))


def _linear(states: Tensor, weight: Tensor, bias: Tensor | None) -> Any:
    is_large = weight.ndim == 2 and states.numel() * len(weight) >= FEWEST_PRODUCTS
    if not (is_large and (weight.is_contiguous() or weight.T.is_contiguous())):
        return torch.nn.functional.linear(states, weight, bias)
    return torch.ops.mkldnn._linear_pointwise(states.contiguous(), weight, bias, "none", [], "")
