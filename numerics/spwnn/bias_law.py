"""The error that a spectral penalty leaves in a converged completion, to first order in its strength."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from rankproof.numerics.spwnn.uniqueness import uniqueness_margin, uniqueness_matrix


def predicted_error(
    target: ArrayLike, observed: ArrayLike, slopes: ArrayLike, *, mu: float
) -> NDArray[np.float64]:
    """z = −(μ|Ω|/2) K⁻¹ [U diag(d) Vᵀ]_missing, in the order of `target[~observed]`.

    This is (M − `target`) on the missing entries, up to O(μ²), for a stationary point M of the mean squared
    error on the `observed` entries Ω plus μR(M) that is near the target and has its rank.

    Args:
        target: The noiseless matrix UΣVᵀ.
        observed: Boolean mask of Ω.
        slopes: d_i = ∂R/∂σ_i at the target, one for each nonzero singular value, largest value first.
        mu: μ.

    The nuclear norm has d = 1, and pulls the missing entry toward zero:

    >>> predicted_error([[1, 1], [1, 1]], [[True, True], [True, False]], [1], mu=0.01).round(6)
    array([-0.03])
    """
    values, seen = np.asarray(target, dtype=float), np.asarray(observed)
    d = np.asarray(slopes, dtype=float)
    if d.ndim != 1 or not np.isfinite(d).all():
        raise ValueError(f"slopes={slopes!r} must hold one finite number for each nonzero singular value")
    rank = len(d)
    margin = uniqueness_margin(values, seen, rank)
    if (actual := np.linalg.matrix_rank(values)) != rank:
        raise ValueError(f"the target has rank {actual}, but there are {rank} slopes")
    if margin == 0:
        raise ValueError(
            f"the observed entries do not pin down a matrix of rank {rank} (K is singular), "
            "so the error is not first order in mu"
        )
    u, _, vt = np.linalg.svd(values, full_matrices=False)
    pull = (u[:, :rank] * d) @ vt[:rank]
    return -mu * seen.sum() / 2 * np.linalg.solve(uniqueness_matrix(values, seen, rank), pull[~seen])
