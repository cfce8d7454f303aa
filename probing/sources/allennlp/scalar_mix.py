"""The learnt, weighted sum of a language model's layers."""

from collections.abc import Callable, Sequence

import torch
from torch import Tensor

from probing.sources.allennlp.parts import Site


def scalar_mix(site: Site, count: int) -> Callable[[Sequence[Tensor]], Tensor]:
    scores = torch.cat([site.tensor(f"scalar_parameters.{index}", 1) for index in range(count)])
    shares = scores.softmax(dim=0) * site.tensor("gamma", 1)
    return lambda layers: torch.stack(list(layers), dim=-1).float() @ shares
