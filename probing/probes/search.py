"""Choosing the strength of the L2 penalty by the development loss."""

from collections.abc import Callable, Sequence

import numpy as np

from probing.arrays import Flags
from probing.probes.devices import beside, namespace
from probing.probes.solver import Numbers, Solver

PLATEAU = 0.05  # a development loss moves this much by chance
CLOSE = 0.001  # and this much between a rough solution and the converged one

Tolerance = Callable[[Numbers], Numbers]
"""How near the objective must be to its minimum, at these strengths."""


def tune(
    solver: Solver,
    dev_loss: Callable[[], Numbers],
    path: Sequence[float],
    rough: Tolerance,
    fine: Tolerance | None = None,
) -> Numbers:
    """Weaken the penalty along `path` until `dev_loss` rises, and return the best strengths.

    `solver` is left at them. With `fine`, they and any close rivals are solved to that tolerance.
    """
    batch, xp = len(solver.theta), namespace(solver.theta)
    best_l2, best_theta = np.full(batch, path[0]), solver.theta
    lowest, highest = np.full(batch, np.inf), np.zeros(batch)
    searching, is_fine = np.ones(batch, np.bool_), np.zeros(batch, np.bool_)

    def refine_best(members: Flags, fine: Tolerance) -> None:
        solver.theta = best_theta
        if (members := members & ~is_fine).any():
            solver.solve(best_l2, fine(best_l2), members)

    for strength in path:
        l2 = np.full(batch, strength)
        solver.solve(l2, rough(l2), searching)
        loss = dev_loss()
        close = searching & (abs(loss - lowest) < CLOSE)
        if fine and close.any():
            solver.solve(l2, fine(l2), close)
            loss, theta = dev_loss(), solver.theta
            refine_best(close, fine)
            lowest, best_theta, solver.theta = dev_loss(), solver.theta, theta
        better = searching & (loss < lowest)
        best_theta = xp.where(
            beside(best_theta, better)[:, None, None] > 0, solver.theta, best_theta
        )
        best_l2, is_fine = np.where(better, l2, best_l2), close | (is_fine & ~better)
        lowest, highest = np.where(better, loss, lowest), np.maximum(highest, loss)
        # Strong penalties hide what lies in directions of small variance, so a loss that has
        # hardly moved yet has not passed its minimum.
        if not (searching := searching & (better | (highest - lowest <= PLATEAU))).any():
            break
    solver.theta = best_theta
    if fine:
        refine_best(np.ones(batch, np.bool_), fine)
    return best_l2
