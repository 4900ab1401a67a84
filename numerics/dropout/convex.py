"""The envelope problem as cvxpy programs: a second opinion on `envelope_optimum` that shrinks no spectrum.

They have no rank limit, which is not convex; `dual_bound` certifies that case.
"""

from typing import Any

import cvxpy as cp
import numpy as np

from .arguments import Matrix, Scalar, float_cov, float_matrix, symmetric_sqrt
from .envelope import checked_nu, whitened_model

ACCURACY = 1e-9  # asked of SCS, for its residuals
RESULT_ACCURACY = 1000 * ACCURACY  # the error of a solution is their multiple, by the problem's conditioning


def whitened_problem(model: Matrix, *, nu: Scalar) -> tuple[Any, Any]:
    """The problem min ‖M̄ − W‖_F² + ν‖W‖_*² and its variable W = MC^½, for the model M̄ = C_yx C^−½."""
    model = float_matrix(model, "model")
    whitened = cp.Variable(model.shape)
    penalty = float(checked_nu(nu)) * cp.square(cp.normNuc(whitened))
    return cp.Problem(cp.Minimize(cp.sum_squares(model - whitened) + penalty)), whitened


def unwhitened_problem(cov: Matrix | None, cross_cov: Matrix, *, nu: Scalar) -> tuple[Any, Any]:
    """The problem min tr(MCMᵀ) − 2⟨M, C_yx⟩ + ν‖MC^½‖_*² and its variable M. No inverse of C is formed."""
    cross_cov = float_matrix(cross_cov, "cross_cov")
    root = symmetric_sqrt(float_cov(cov, cross_cov.shape[1]))
    matrix, whitened = cp.Variable(cross_cov.shape), cp.Variable(cross_cov.shape)
    loss = cp.sum_squares(whitened) - 2 * cp.sum(cp.multiply(matrix, cross_cov))
    penalty = float(checked_nu(nu)) * cp.square(cp.normNuc(whitened))
    return cp.Problem(cp.Minimize(loss + penalty), [whitened == matrix @ root]), matrix


def convex_optimum(cov: Matrix | None, cross_cov: Matrix, *, nu: Scalar, whiten: bool = True) -> np.ndarray:
    """The optimum of least norm as SCS finds it, after scaling the data to unit size.

    The arguments are `envelope_optimum`'s. With `whiten=False` the solver works on M itself, which is slower
    and needs a well-conditioned C. A solver that stops short of its accuracy raises ValueError.
    """
    model, white = whitened_model(cov, cross_cov)
    cross_cov = float_matrix(cross_cov, "cross_cov")
    if not model.any():
        return np.zeros_like(cross_cov)
    size, unit = np.linalg.norm(model, 2), white.units.max()
    if whiten:
        return white.least_norm(_solve(*whitened_problem(model / size, nu=nu)) * size @ white.inverse)
    scaled = unwhitened_problem(float_cov(cov, len(white.units)) / unit**2, cross_cov / (size * unit), nu=nu)
    return white.least_norm(_solve(*scaled) * (size / unit))


def spectral_conjugate(matrix: Matrix, metric: Matrix, *, beta: Scalar) -> float:
    """sup ⟨Y, M⟩ − β‖YA‖₂² over Y, by SCS. It is the conjugate that leads to the envelope; A is `metric`."""
    matrix, metric = float_matrix(matrix, "matrix"), float_matrix(metric, "metric")
    dual = cp.Variable(matrix.shape)
    gain = cp.sum(cp.multiply(dual, matrix)) - float(beta) * cp.square(cp.sigma_max(dual @ metric))
    _solve(cp.Problem(cp.Maximize(gain)), dual)
    return float(gain.value)


def _solve(problem: Any, variable: Any) -> np.ndarray:
    problem.solve(solver=cp.SCS, eps_abs=ACCURACY, eps_rel=ACCURACY)
    if problem.status != cp.OPTIMAL:
        raise ValueError(
            f"SCS stopped with the status {problem.status!r}, as it may when cov is ill-conditioned or nu is "
            "extreme: use whiten=True, or envelope_optimum"
        )
    return np.asarray(variable.value)
