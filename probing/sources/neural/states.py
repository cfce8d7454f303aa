"""From a torch model's states to vectors."""

import torch

from probing.arrays import Floats
from probing.sources.pooling import Pool


def pool_states(pool: Pool, states: torch.Tensor) -> Floats:
    """Pool inputs × length × width, with the spans counted through one input after another."""
    positions = torch.from_numpy(pool.positions).to(states.device)
    return pool(states.flatten(0, 1).index_select(0, positions).float().cpu().numpy())
