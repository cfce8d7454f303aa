"""From a torch model's states to vectors."""

from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn.functional import embedding_bag

from probing.arrays import Floats
from probing.sources.pooling import Pool


def pool_states(pool: Pool, states: Tensor) -> Floats:
    """Pool inputs × length × width, with the spans counted through one input after another."""
    return pool_layers(pool, [states])[0]


def pool_layers(pool: Pool, layers: Sequence[Tensor]) -> list[Floats]:
    """As `pool_states`, for each layer. It is done where they are, and leaves a GPU in one copy."""
    positions, columns, starts = (
        torch.from_numpy(each).to(layers[0].device)
        for each in (pool.positions, pool.columns, pool.starts[:-1])
    )
    vectors = [
        embedding_bag(columns, layer.flatten(0, 1).index_select(0, positions).float(), starts)
        for layer in layers
    ]
    if not layers[0].is_cpu:
        together = torch.cat(vectors, dim=1).cpu()
        vectors = list(torch.split(together, [each.shape[1] for each in vectors], dim=1))
    return [each.numpy() for each in vectors]
