"""Adam (Kingma and Ba, 2015) with PyTorch's defaults, for the paper's probe and the TextCNN."""

import math

import numpy as np

from probing.arrays import Floats

BETA_1, BETA_2, EPSILON = 0.9, 0.999, 1e-8


def adam_step(
    weights: Floats, mean: Floats, square: Floats, gradient: Floats, *, step: int, rate: float
) -> None:
    """Update `weights` and their two moments, `mean` and `square`, in place.

    The moments start as zeros. `gradient` is overwritten, `step` counts from 1, and `rate` is the
    learning rate.
    """
    # The moments lack their factors (1 - beta). Folding those into scalars saves passes over them.
    mean *= BETA_1
    mean += gradient
    gradient *= gradient
    square *= BETA_2
    square += gradient
    root = math.sqrt((1 - BETA_2) / (1 - BETA_2**step))
    change = np.sqrt(square, out=gradient)
    change += EPSILON / root
    np.divide(mean, change, out=change)
    change *= rate * (1 - BETA_1) / (1 - BETA_1**step) / root
    weights -= change
