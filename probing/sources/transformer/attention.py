"""Attention within a word's few pieces on a CPU.

torch's kernel sets itself up for each head of each input, which takes longer than the sums do.
"""

from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import embedding_bag

SHORT_INPUT = {torch.bfloat16: 30, torch.float32: 12}  # pieces, up to which this is quicker


def short_attention(
    query: Tensor,
    key: Tensor,
    value: Tensor,
    attn_mask: Tensor | None = None,
    dropout_p: float = 0,
    is_causal: bool = False,
    *,
    scale: float | None = None,
    **others: Any,
) -> Tensor | None:
    """As `scaled_dot_product_attention`. None unless short inputs see all of themselves."""
    if attn_mask is not None or dropout_p or is_causal or others:
        return None
    if not (query.ndim == 4 and query.shape == key.shape == value.shape):
        return None
    inputs, heads, length, width = query.shape
    if length > SHORT_INPUT.get(query.dtype, 0):
        return None
    scores = (_in_float32(query) @ _in_float32(key).mT).mul_(
        width**-0.5 if scale is None else scale
    )
    # A softmax is quick along the first dimension, however short that is.
    weights = scores.permute(3, 0, 2, 1).contiguous().softmax(0).flatten(1).T
    # Each result is a weighted sum of some rows of a table.
    table = value.transpose(1, 2).reshape(-1, width).float()
    rows = torch.arange(len(table), dtype=torch.int32).view(inputs, 1, length, heads).mT
    bags = rows.expand(-1, length, -1, -1).reshape(-1, length)
    sums = embedding_bag(bags, table, mode="sum", per_sample_weights=weights)
    return sums.to(value.dtype).view(inputs, length, heads, width).transpose(1, 2)


def _in_float32(heads: Tensor) -> Tensor:
    """Laid out for the product in the same pass."""
    return heads.to(torch.float32, memory_format=torch.contiguous_format)
