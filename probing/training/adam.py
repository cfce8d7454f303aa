"""Adam, which in the embedding moves only the rows of the batch's words."""

import numpy as np

from probing.adam import adam_step
from probing.arrays import Floats, Indices
from probing.textcnn.layout import EMBEDDING
from probing.textcnn.network import Weights


class LazyAdam:
    def __init__(self, weights: Weights, rate: float) -> None:
        self.weights = weights
        self.rate = rate
        self.means = {name: np.zeros_like(weight) for name, weight in weights.items()}
        self.squares = {name: np.zeros_like(weight) for name, weight in weights.items()}
        self.steps = 0

    def step(self, words: Indices, gradients: Weights) -> None:
        """Apply and overwrite `gradients`, where the embedding's has a row for each of `words`."""
        self.steps += 1
        for name, gradient in gradients.items():
            tables = self.weights[name], self.means[name], self.squares[name]
            if name == EMBEDDING:
                rows = [table[words] for table in tables]
                self._move(gradient, *rows)
                for table, moved in zip(tables, rows, strict=True):
                    table[words] = moved
            else:
                self._move(gradient, *tables)

    def _move(self, gradient: Floats, weight: Floats, mean: Floats, square: Floats) -> None:
        # A dead kernel's moments would otherwise decay into subnormal numbers, which are slow.
        gradient += 1e-15
        adam_step(weight, mean, square, gradient, step=self.steps, rate=self.rate)
