"""The `converged` protocol: a linear model of standardised features, with a tuned L2 penalty.

It is logistic regression for classes, and ridge regression for numbers.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from probing.arrays import Floats
from probing.probes.devices import Array, gathered, namespace, to_numpy
from probing.probes.examples import EncodedTask
from probing.probes.linear import Probe, cross_entropy
from probing.probes.losses import CrossEntropy, Loss, SquaredError
from probing.probes.low_rank import with_main_directions
from probing.probes.search import tune
from probing.probes.solver import Numbers, Solver
from probing.probes.standardising import standardise

L2_PATH = (10.0, 1.0, 0.1, 0.01, 1e-3, 1e-4, 1e-5)
RIDGE_L2_PATH = (1e3, 1e2, *L2_PATH)


def fit(layers: Sequence[Floats], task: EncodedTask, device: str | None = None) -> list[Probe]:
    """A probe for each of the `layers`, which are equally wide. NumPy takes one at a time."""
    if not task.has_classes:
        return _regress(layers, task, device)
    loss = CrossEntropy(task.train.labels, len(task.classes), device)
    return _tuned(
        layers, task, device, loss, L2_PATH, lambda logits: cross_entropy(logits, task.dev.labels)
    )


def _regress(layers: Sequence[Floats], task: EncodedTask, device: str | None) -> list[Probe]:
    """The labels are standardised in float64: a year has a mean that dwarfs its spread."""
    mean = task.train.labels.mean()
    size = np.abs(task.train.labels - mean).max() or 1  # so that squares do not overflow
    unit = size * ((task.train.labels - mean) / size).std() or 1
    loss = SquaredError(((task.train.labels - mean) / unit).astype(np.float32), device)

    def dev_loss(outputs: Floats) -> float:
        return float(np.mean((outputs[0] - (task.dev.labels - mean) / unit) ** 2))

    return [
        replace(
            probe,
            weights=probe.weights.astype(float) * unit,
            bias=probe.bias.astype(float) * unit + mean,
        )
        for probe in _tuned(layers, task, device, loss, RIDGE_L2_PATH, dev_loss)
    ]


def _tuned(
    layers: Sequence[Floats],
    task: EncodedTask,
    device: str | None,
    loss: Loss,
    path: Sequence[float],
    dev_loss: Callable[[Floats], float],
) -> list[Probe]:
    columns = [standardise(layers, targets, device) for targets in task.train.targets]
    solver = Solver(list(map(with_main_directions, columns)), loss, len(layers))
    xp = namespace(solver.theta)
    centre = xp.concat([column.centre for column in columns], axis=2)
    scale = xp.concat([column.scale for column in columns], axis=2)
    dev = gathered(layers, task.dev.targets.T, device).reshape(len(layers), len(task.dev), -1)
    dev -= centre

    def weights() -> Array:
        return solver.theta[..., :-1] * scale

    def dev_losses() -> Numbers:
        outputs = to_numpy(weights() @ dev.mT + solver.theta[..., -1:])
        return np.array(list(map(dev_loss, outputs)))

    strengths = tune(solver, dev_losses, path, _rough, _fine)
    parts = map(to_numpy, (weights(), solver.theta[..., -1], centre[:, 0]))
    return [Probe(*each) for each in zip(*parts, strengths.tolist(), strict=True)]


# Under a weak penalty, weights far from the best ones have almost the best objective. So the
# tolerances shrink with the penalty.


def _rough(l2: Numbers) -> Numbers:
    return np.minimum(2e-5, 2e-3 * l2)


def _fine(l2: Numbers) -> Numbers:
    return np.minimum(1e-8, 1e-5 * l2)
