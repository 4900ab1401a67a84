"""The majorization-minimization (MM) scheme of Eqs. 4–6, in a form that does descend.

The objective is J(M) = L(M) + μΣf(r_i(M)), with L the summed squared error on the seen entries of `table`,
whose gaps are NaN. λ stays fixed, μ is kept in the surrogate, and w_i is a function of M.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from rankproof.numerics.spwnn.pacing import Array
from rankproof.numerics.spwnn.penalties import singular_values
from rankproof.numerics.spwnn.spectrum import Spwnn

HALVINGS = 30  # of the step length, before a point counts as stationary


@dataclass(frozen=True)
class Descent:
    """The end of an MM loop. `converged` says that J stopped falling, not that the minimum is global."""

    matrix: Array
    objectives: Array  # J at the start and after each step
    converged: bool


def loss_gradient(matrix: ArrayLike, table: ArrayLike) -> Array:
    """∇L = 2 P_Ω(M − M̂)."""
    matrix, table = np.asarray(matrix, dtype=float), np.asarray(table, dtype=float)
    if matrix.shape != table.shape:
        raise ValueError(f"the matrix has shape {matrix.shape}, but the table has {table.shape}")
    return np.where(np.isnan(table), 0.0, 2 * (matrix - table))


def loss(matrix: ArrayLike, table: ArrayLike) -> float:
    """L = ‖P_Ω(M − M̂)‖²_F."""
    return float(np.sum(loss_gradient(matrix, table) ** 2)) / 4


def objective(matrix: ArrayLike, table: ArrayLike, penalty: Spwnn, *, mu: float) -> float:
    """J = L + μΣf(r_i)."""
    return loss(matrix, table) + mu * penalty.value(singular_values(matrix))


def surrogate(matrix: ArrayLike, table: ArrayLike, penalty: Spwnn, *, mu: float, anchor: ArrayLike) -> float:
    """L + μΣ[f(r_i*) + c_i*(r_i − r_i*)], starred values from `anchor`. It bounds J, and touches it there."""
    held = singular_values(anchor)
    rise = penalty.selection(held) @ (penalty.costs(singular_values(matrix)) - penalty.costs(held))
    return loss(matrix, table) + mu * (penalty.value(held) + float(rise))


def mm_step(matrix: ArrayLike, table: ArrayLike, penalty: Spwnn, *, mu: float) -> Array:
    """A point that lowers the surrogate anchored at `matrix`, or `matrix` itself if none is found.

    It takes a gradient step on L, lowers each singular value by its slope, and halves the step until the
    surrogate falls. J is never consulted: that it falls too is Theorem 2. A singular value of zero stays
    zero, since σ^(1−p) rises infinitely steeply from there.
    """
    if penalty.frozen:
        raise ValueError("an MM step needs frozen=False: with w held constant the surrogate does not bound J")
    if not 0 <= mu < np.inf:
        raise ValueError(f"mu={mu!r} must be a finite number, 0 or more")
    anchor = np.array(matrix, dtype=float)
    held = singular_values(anchor)
    slopes, gradient = penalty.slopes(held), loss_gradient(anchor, table)
    height = surrogate(anchor, table, penalty, mu=mu, anchor=anchor)
    for length in 0.5 ** np.arange(1, HALVINGS + 1):
        u, sigma, vt = np.linalg.svd(anchor - length * gradient, full_matrices=False)
        sigma = np.where(held > 0, np.maximum(sigma - length * mu * slopes, 0), 0)
        candidate = (u * sigma) @ vt
        if surrogate(candidate, table, penalty, mu=mu, anchor=anchor) < height:
            return candidate
    return anchor


def minimize(
    table: ArrayLike,
    penalty: Spwnn,
    *,
    mu: float,
    start: ArrayLike | None = None,
    max_steps: int = 5_000,
    tolerance: float = 1e-12,
) -> Descent:
    """Repeat `mm_step` from `start`, by default the table with zeros in its gaps.

    The loop stops once a step lowers J by less than the share `tolerance`.

    >>> run = minimize([[1, 2], [2, np.nan]], Spwnn(p=0.5), mu=0.01, start=[[1, 2], [2, 3]])
    >>> run.converged, round(float(run.matrix[1, 1]), 2)
    (True, 4.0)
    """
    table = np.asarray(table, dtype=float)
    if np.isinf(table).any():
        raise ValueError(f"table{np.argwhere(np.isinf(table))[0].tolist()} is infinite: mark a gap with NaN")
    matrix = np.nan_to_num(table) if start is None else np.array(start, dtype=float)
    values = [objective(matrix, table, penalty, mu=mu)]
    for _ in range(max_steps):
        matrix = mm_step(matrix, table, penalty, mu=mu)
        values.append(objective(matrix, table, penalty, mu=mu))
        if values[-2] - values[-1] <= tolerance * values[-2]:
            return Descent(matrix, np.array(values), converged=True)
    return Descent(matrix, np.array(values), converged=False)
