"""Whether the seen entries pin down a low-rank matrix among its neighbours of the same rank."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

MAX_MISSING = 5_000  # K is dense: this many missing entries take 200 MB


def uniqueness_matrix(matrix: ArrayLike, observed: ArrayLike, rank: int) -> NDArray[np.float64]:
    """K[(i,j),(k,l)] = (I − UUᵀ)_ik (I − VVᵀ)_jl over the missing entries, ordered as `matrix[~observed]`.

    U and V hold the leading `rank` singular vectors of `matrix`. For a change z of the missing entries,
    zᵀKz is the squared length of the part of z that leaves the matrices of that rank.

    >>> uniqueness_matrix([[1, 1], [1, 1]], [[True, True], [True, False]], 1).round(2)
    array([[0.25]])
    """
    values, seen = _checked(matrix, observed, rank)
    rows, columns = np.nonzero(~seen)
    if len(rows) > MAX_MISSING:
        raise ValueError(f"{len(rows):,} entries are missing, and K is limited to {MAX_MISSING:,} of them")
    u, _, vt = np.linalg.svd(values, full_matrices=False)
    return _complement(u[:, :rank], rows) * _complement(vt[:rank].T, columns)


def uniqueness_margin(matrix: ArrayLike, observed: ArrayLike, rank: int) -> float:
    """The least eigenvalue of K, between 0 and 1. It is exactly 0 where rounding could explain it.

    A positive margin certifies that no other matrix of this rank nearby has the same seen entries.
    It says nothing about distant completions.

    >>> uniqueness_margin([[1, 1], [1, 1]], [[True, True], [False, False]], 1)
    0.0
    """
    values, seen = _checked(matrix, observed, rank)
    if seen.all():
        return 1.0
    if rank * (sum(values.shape) - rank) > seen.sum():  # more degrees of freedom than equations
        return 0.0
    if np.linalg.matrix_rank(values) < rank:  # the spare rank lets any one missing entry change
        return 0.0
    k = uniqueness_matrix(values, seen, rank)
    least = float(np.linalg.eigvalsh(k)[0])
    rounding = 10 * max(len(k), *values.shape) * np.finfo(float).eps  # the norm of K is at most 1
    return least if least > rounding else 0.0


def _complement(basis: NDArray[np.float64], indices: NDArray[np.intp]) -> NDArray[np.float64]:
    """The rows and columns `indices` of I − basis·basisᵀ, without forming the whole of it."""
    return np.equal.outer(indices, indices) - basis[indices] @ basis[indices].T


def _checked(
    matrix: ArrayLike, observed: ArrayLike, rank: int
) -> tuple[NDArray[np.float64], NDArray[np.bool_]]:
    values, seen = np.asarray(matrix, dtype=float), np.asarray(observed)
    if values.ndim != 2 or not np.isfinite(values).all():
        raise ValueError("matrix must be two-dimensional and finite: pass the completed matrix")
    if seen.dtype != bool or seen.shape != values.shape:
        raise ValueError(
            f"observed must be a boolean mask of shape {values.shape}, not {seen.dtype} of shape {seen.shape}"
        )
    if not 0 <= rank <= min(values.shape):
        raise ValueError(f"rank={rank} must lie between 0 and {min(values.shape)}")
    return values, seen
