"""The penalties as functions of a matrix: an array gives a float, a tensor a differentiable tensor.

Singular values are taken in double precision, and those at the level of rounding count as zero. The gradient
is U diag(∂R/∂σ) Vᵀ, which stays finite at zero and at repeated singular values. Arrays do not load torch.
"""

from collections.abc import Sequence
from typing import Any, overload

import numpy as np
from numpy.typing import ArrayLike

from rankproof.numerics.arrays import Entries, MatrixLike, Tensor, is_tensor
from rankproof.numerics.spwnn.pacing import Array, Pacing
from rankproof.numerics.spwnn.spectrum import (
    Nuclear,
    Penalty,
    Ratio,
    Schatten,
    Spwnn,
    Weighted,
    effective_rank_of,
)


@overload
def spwnn_penalty(
    matrix: Tensor,
    *,
    p: float,
    threshold: float,
    pacing: str | Pacing = ...,
    frozen: bool = ...,
    normalized: bool = ...,
) -> Tensor: ...
@overload
def spwnn_penalty(
    matrix: Entries,
    *,
    p: float,
    threshold: float,
    pacing: str | Pacing = ...,
    frozen: bool = ...,
    normalized: bool = ...,
) -> float: ...
def spwnn_penalty(
    matrix: MatrixLike,
    *,
    p: float,
    threshold: float,
    pacing: str | Pacing = "hard",
    frozen: bool = False,
    normalized: bool = True,
) -> float | Tensor:
    """The self-paced weighted nuclear norm, Σ min(r_i, λ) with r_i = σ_i^(1−p)/‖M‖_F.

    It differs from the paper's R by the constant nλ, and is 0 for the zero matrix.

    Args:
        matrix: M, as an array or a torch tensor.
        p: The exponent of the weights w_i = σ_i^−p, in [0, 1).
        threshold: λ > 0. Infinity turns hard pacing off.
        pacing: "linear" or "mixture" puts that scheme's latent penalty in the place of the minimum.
        frozen: Treat w as a constant in the gradient, as Theorem 1 does. The value is the same.
        normalized: False leaves out the division by ‖M‖_F.

    >>> round(spwnn_penalty([[4, 0], [0, 1]], p=0.5, threshold=0.3), 4)
    0.5425
    """
    return penalize(matrix, Spwnn(p, threshold, pacing, frozen, normalized))


def nuclear_penalty(matrix: MatrixLike) -> float | Tensor:
    """Σσ_i."""
    return penalize(matrix, Nuclear())


def schatten_penalty(matrix: MatrixLike, *, p: float) -> float | Tensor:
    """(Σσ_i^p)^(1/p)."""
    return penalize(matrix, Schatten(p))


def weighted_penalty(matrix: MatrixLike, *, weights: Sequence[float]) -> float | Tensor:
    """Σw_iσ_i, with the first of the `weights` on the largest singular value."""
    return penalize(matrix, Weighted(tuple(float(weight) for weight in weights)))


def ratio_penalty(matrix: MatrixLike) -> float | Tensor:
    """Σσ_i/‖M‖_F."""
    return penalize(matrix, Ratio())


def effective_rank(matrix: ArrayLike | MatrixLike) -> float:
    """exp of the entropy of the singular values' shares of their sum."""
    return effective_rank_of(singular_values(matrix))


def penalize(matrix: Any, penalty: Penalty) -> Any:
    """Any function of the spectrum, at a matrix."""
    if is_tensor(matrix):
        from rankproof.numerics.spwnn.autograd import SpectralFunction

        return SpectralFunction.apply(matrix if matrix.is_floating_point() else _widen(matrix), penalty)
    return penalty.value(singular_values(matrix))


def penalty_gradient(matrix: ArrayLike | MatrixLike, penalty: Penalty) -> Array:
    """∇R = U diag(∂R/∂σ) Vᵀ, as an array."""
    array = _checked(matrix)
    left, sigma, right = np.linalg.svd(array, full_matrices=False)
    return (left * penalty.slopes(_denoised(sigma, array.shape))) @ right


def singular_values(matrix: ArrayLike | MatrixLike) -> Array:
    """σ₁ ≥ σ₂ ≥ …, with zeros for those at the level of rounding."""
    array = _checked(matrix)
    return _denoised(np.linalg.svd(array, compute_uv=False), array.shape)


def _denoised(sigma: np.ndarray, shape: tuple[int, ...]) -> Array:
    # σ^(1−p) would turn rounding of 1e-16 into 0.03 at p = 0.9.
    return np.where(sigma > sigma[0] * np.finfo(float).eps * max(shape), sigma, 0.0)


def _checked(matrix: ArrayLike | MatrixLike) -> Array:
    given = np.asarray(_widen(matrix).detach().cpu() if is_tensor(matrix) else matrix)
    if np.iscomplexobj(given):
        raise ValueError(f"matrix must be real, not of type {given.dtype}")
    array = given.astype(float)
    if array.ndim != 2 or array.size == 0:
        raise ValueError(f"matrix must have rows and columns, but its shape is {array.shape}")
    if not np.isfinite(array).all():
        row, column = np.argwhere(~np.isfinite(array))[0]
        raise ValueError(f"matrix[{row}, {column}] is {array[row, column]}: every entry must be finite")
    return array


def _widen(tensor: Any) -> Any:
    return tensor if tensor.is_complex() else tensor.cpu().double()
