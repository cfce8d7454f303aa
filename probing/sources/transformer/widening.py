"""Computing in float32 with weights that are held in bfloat16."""

import copy
from itertools import chain
from typing import Any

import torch
from torch import Tensor
from torch.nn.utils.parametrize import register_parametrization


def widened(encoder: Any) -> Any:
    """A twin that computes in float32. It widens each weight as it uses it, to spare memory."""
    twin = copy.deepcopy(encoder, {id(weight): weight for weight in encoder.parameters()})
    for part in list(twin.modules()):
        if isinstance(part, torch.nn.Embedding):  # too large to widen for a few rows
            part.register_forward_hook(lambda part, arguments, rows: rows.float())
            continue
        tensors = chain(part.named_parameters(recurse=False), part.named_buffers(recurse=False))
        for name, tensor in list(tensors):
            if tensor.dtype == torch.bfloat16:
                register_parametrization(part, name, _Widen(), unsafe=True)
    # A model takes the type of its first weight for its own, and XLNet makes tensors of that type.
    twin.register_parameter("type_marker", torch.nn.Parameter(torch.empty(0)))
    return twin


class _Widen(torch.nn.Module):
    def forward(self, weight: Tensor) -> Tensor:
        return weight.float()
