"""Least squares with the convex envelope of the dropout regularizer, solved by shrinking a spectrum.

The problem is to minimize E‖y − Mx‖² + ν‖MC^½‖_*² over maps M of rank at most r. Objectives here leave out
the constant E‖y‖², which the moments C = E[xxᵀ] and C_yx = E[yxᵀ] do not determine.
"""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from numbers import Integral, Real

import numpy as np

from rankproof.numerics.arrays import MatrixLike

from .arguments import Matrix, Scalar, float_matrix
from .whitening import Whitening, whitening

UNEXPLAINED = (
    100  # the targets may be this many times larger than their best linear fit; see `whitened_model`
)


@dataclass(frozen=True)
class EnvelopeSolution:
    """The optimum, with a certificate: no map within the rank limit scores below `dual_bound`."""

    matrix: np.ndarray  # M*
    spectrum: np.ndarray  # the singular values of M̄ = C_yx C^−½
    shrunk: np.ndarray  # those of M*C^½
    threshold: float  # α, by which each surviving value shrank
    rank: int  # ρ, the number that survive
    objective: float  # evaluated at `matrix`
    dual_bound: float


def envelope_optimum(
    cov: MatrixLike | None, cross_cov: MatrixLike, *, nu: float | Fraction, rank: int | None = None
) -> np.ndarray:
    """M* = S_α(M̄) C^−½, which minimizes E‖y − Mx‖² + ν‖MC^½‖_*² among maps of at most the given rank.

    M̄ = C_yx C^−½. S_α lowers its ρ largest singular values by α = ν(σ_1 + … + σ_ρ)/(1 + ρν) and drops the
    others, where ρ ≤ `rank` is the largest count with σ_ρ > α. If C is singular, the objective ignores what
    M does to directions that no input takes, and the optimum of least Frobenius norm is returned. If the
    rank limit splits equal singular values, the result is one of several optima.

    Args:
        cov: C = E[xxᵀ], inputs × inputs. None is the identity.
        cross_cov: C_yx = E[yxᵀ], outputs × inputs.
        nu: ν ≥ 0, from `effective_regularization`. Zero gives reduced-rank regression.
        rank: r, the width of the narrowest layer. None sets no limit.

    >>> envelope_optimum(None, [[9, 0], [0, 6]], nu=1).round(12).tolist()
    [[4.0, 0.0], [0.0, 1.0]]
    """
    return solve_envelope(cov, cross_cov, nu=nu, rank=rank).matrix


def solve_envelope(
    cov: Matrix | None, cross_cov: Matrix, *, nu: Scalar, rank: int | None = None
) -> EnvelopeSolution:
    """`envelope_optimum`, with the spectrum before and after shrinking and a certificate of optimality."""
    nu = float(checked_nu(nu))
    model, white = whitened_model(cov, cross_cov)
    left, spectrum, right = np.linalg.svd(model, full_matrices=False)
    if spectrum.size:
        spectrum[spectrum <= max(model.shape) * np.finfo(float).eps * spectrum[0]] = 0
    shrunk = np.array(shrink_spectrum(spectrum, nu=nu, rank=rank))
    matrix = white.least_norm((left * shrunk) @ right @ white.inverse)
    threshold = nu * float(shrunk.sum())
    with np.errstate(over="ignore", invalid="ignore"):  # the squares may leave the floats while M* does not
        objective = _objective(matrix @ white.factor, model, nu)
        bound = float(dual_bound(spectrum, threshold, nu=nu, rank=rank))
    return EnvelopeSolution(matrix, spectrum, shrunk, threshold, int((shrunk > 0).sum()), objective, bound)


def envelope_objective(matrix: Matrix, cov: Matrix | None, cross_cov: Matrix, *, nu: Scalar) -> float:
    """E‖y − Mx‖² − E‖y‖² + ν‖MC^½‖_*², which is zero at M = 0."""
    matrix = float_matrix(matrix, "matrix")
    model, white = whitened_model(cov, cross_cov)
    if matrix.shape != (len(model), len(white.units)):
        raise ValueError(
            f"matrix has shape {matrix.shape} and cross_cov has shape {(len(model), len(white.units))}: "
            "both must be outputs × inputs"
        )
    return _objective(matrix @ white.factor, model, float(checked_nu(nu)))


def shrink_spectrum(values: Iterable[Scalar], *, nu: Scalar, rank: int | None = None) -> list[Scalar]:
    """The singular values of M*C^½, from those of M̄ in descending order. Fractions stay exact.

    >>> shrink_spectrum([9, 6, 1], nu=1)
    [4.0, 1.0, 0.0]
    """
    spectrum, nu = _checked_spectrum(values), checked_nu(nu)

    def shrunk(value: Scalar, top: list[Scalar]) -> Scalar:
        # σ − α over a common denominator: the plain difference cancels when ν is large.
        return (value + nu * sum(value - other for other in top)) / (1 + len(top) * nu)

    top: list[Scalar] = []
    for value in spectrum[: _checked_rank(rank)]:
        if shrunk(value, [*top, value]) <= 0:
            break
        top.append(value)
    return [shrunk(value, top) if i < len(top) else 0 * value / (1 + nu) for i, value in enumerate(spectrum)]


def dual_bound(
    values: Iterable[Scalar], multiplier: Scalar, *, nu: Scalar, rank: int | None = None
) -> Scalar:
    """−Σ_{i≤r} (σ_i − a)₊² − a²/ν: for any a, no map of rank at most r has a smaller objective.

    It follows from νt² ≥ 2at − a²/ν at t = ‖MC^½‖_* and von Neumann's trace inequality, and is tight at the
    threshold a = α. `values` are the singular values σ_i of M̄ in descending order. Fractions stay exact.
    """
    spectrum, nu = _checked_spectrum(values), checked_nu(nu)
    if multiplier and not nu:
        return -math.inf
    excess = sum(max(value - multiplier, 0) ** 2 for value in spectrum[: _checked_rank(rank)])
    return -excess - (multiplier * multiplier / nu if multiplier else 0)


def whitened_model(cov: Matrix | None, cross_cov: Matrix) -> tuple[np.ndarray, Whitening]:
    """M̄ = C_yx C^−½ up to a rotation on the right, and the whitening that gave it."""
    cross_cov = float_matrix(cross_cov, "cross_cov")
    white = whitening(cov, cross_cov.shape[1])
    model = cross_cov @ white.inverse.T
    # By Cauchy–Schwarz, real data correlates with a dropped direction by at most √(cutoff · E‖y‖²).
    stray = np.abs(cross_cov / white.units @ white.unseen).max(initial=0)
    if stray > UNEXPLAINED * math.sqrt(white.cutoff * model.size) * np.abs(model).max(initial=0):
        raise ValueError(
            f"cross_cov has a component of size {stray:.3g} along a direction in which cov is zero, so the "
            "objective has no minimum: compute both from the same rows, as X.T @ X / n and Y.T @ X / n"
        )
    return model, white


def checked_nu(nu: Scalar) -> Scalar:
    """ν as a finite number that is not negative. A Fraction stays exact."""
    plain = nu.tolist() if hasattr(nu, "tolist") else nu
    if not isinstance(plain, Real) or not 0 <= float(plain) < math.inf:
        raise ValueError(
            f"nu={plain!r} must be a finite number ≥ 0: pass effective_regularization(hidden_widths, keep=…)"
        )
    return plain


def _objective(whitened: np.ndarray, model: np.ndarray, nu: float) -> float:
    nuclear = np.linalg.svd(whitened, compute_uv=False).sum()
    return float(np.sum(whitened * (whitened - 2 * model)) + nu * nuclear**2)


def _checked_rank(rank: int | None) -> int | None:
    if rank is not None and (isinstance(rank, bool) or not isinstance(rank, Integral) or rank < 0):
        raise ValueError(f"rank={rank!r} must be a whole number ≥ 0, or None for no limit")
    return rank


def _checked_spectrum(values: Iterable[Scalar]) -> list[Scalar]:
    spectrum = list(values)
    if not all(0 <= value < math.inf for value in spectrum) or spectrum != sorted(spectrum, reverse=True):
        raise ValueError(f"values={spectrum} must be singular values: finite, not negative, and descending")
    return spectrum
