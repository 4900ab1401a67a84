"""How the product M = M_N ⋯ M_1 of a linear network moves when its layers follow Ṁ_j = −S_j ⊙ ∇_j L.

`layers` is [M_1, …, M_N], each out × in. `gradient` is ∇L with respect to M. `scales` is [S_1, …, S_N], the
optimizer's step size for each weight; None is gradient descent. Arrays of `Fraction` stay exact wherever no
singular value decomposition is needed.
"""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rankproof.numerics.arrays import network_map

Matrix = NDArray[Any]
Layers = Sequence[Matrix]

MAX_ENTRIES = 4_096  # Q has one row and one column for each entry of M: 134 MB at this size


def vec(matrix: Matrix) -> Matrix:
    """The columns of `matrix`, stacked."""
    return np.asarray(matrix).reshape(-1, order="F")


def end_to_end(layers: Layers) -> Matrix:
    """M = M_N ⋯ M_1."""
    return network_map(_chained(layers))


def outer_factors(layers: Layers) -> list[tuple[Matrix, Matrix]]:
    """For each layer, A_j = M_N ⋯ M_{j+1} and B_j = M_{j−1} ⋯ M_1, so that M = A_j M_j B_j."""
    layers = _chained(layers)
    after = [np.eye(layers[-1].shape[0], dtype=int)]
    before = [np.eye(layers[0].shape[1], dtype=int)]
    for late, early in zip(layers[:0:-1], layers, strict=False):
        after.append(after[-1] @ late)
        before.append(early @ before[-1])
    return list(zip(reversed(after), before, strict=True))


def layer_gradients(layers: Layers, gradient: Matrix) -> list[Matrix]:
    """∇_j L = A_jᵀ ∇L B_jᵀ."""
    factors = outer_factors(layers)
    shape = (factors[0][0].shape[0], factors[0][1].shape[1])
    if np.shape(gradient) != shape:
        raise ValueError(f"gradient has shape {np.shape(gradient)}, but the layers' product has {shape}")
    return [a.T @ gradient @ b.T for a, b in factors]


def velocity(layers: Layers, gradient: Matrix, scales: Layers | None = None) -> Matrix:
    """Ṁ = −Σ_j A_j (S_j ⊙ ∇_j L) B_j, without forming Q.

    >>> velocity([np.array([[2]]), np.array([[3]])], np.array([[1]]))
    array([[-13]])
    """
    terms = zip(
        outer_factors(layers), _scales(layers, scales), layer_gradients(layers, gradient), strict=True
    )
    return -np.sum([a @ (scale * slope) @ b for (a, b), scale, slope in terms], axis=0)


def preconditioner(layers: Layers, scales: Layers | None = None) -> Matrix:
    """Q = Σ_j (B_jᵀ ⊗ A_j) G_j (B_j ⊗ A_jᵀ) with G_j = diag(vec S_j), so that vec Ṁ = −Q vec ∇L."""
    _require_small(end_to_end(layers))
    spreads = [np.kron(b.T, a) for a, b in outer_factors(layers)]
    terms = zip(spreads, _scales(layers, scales), strict=True)
    return np.sum([(spread * vec(scale)) @ spread.T for spread, scale in terms], axis=0)


def printed_preconditioner(layers: Layers, scales: Layers | None = None, *, swapped: bool = True) -> Matrix:
    """Eq. 3 of the paper, Q = Σ_j ((MMᵀ)^((N−j)/N) ⊗ (MᵀM)^((j−1)/N)) G_j. It does **not** give Ṁ.

    With `swapped=False` the Kronecker factors are in the order that column-major vec needs.
    Exact layers must be balanced, which makes the roots rational.
    """
    matrix, depth = end_to_end(layers), len(layers)
    _require_small(matrix)
    if any(np.shape(layer) != matrix.shape for layer in layers):
        raise ValueError("the printed Q is defined only if every layer has the shape of the product")
    left, right = _gram_roots(_chained(layers))
    terms = []
    for j, scale in enumerate(_scales(layers, scales), start=1):
        rows, columns = np.linalg.matrix_power(left, depth - j), np.linalg.matrix_power(right, j - 1)
        terms.append((np.kron(rows, columns) if swapped else np.kron(columns, rows)) * vec(scale))
    return np.sum(terms, axis=0)


def singular_velocity(matrix: Matrix, motion: Matrix) -> Matrix:
    """σ̇_i = u_iᵀ Ṁ v_i, largest value first, where `motion` is Ṁ. The σ_i must be simple and nonzero."""
    u, sigma, vt = np.linalg.svd(np.asarray(matrix, dtype=float), full_matrices=False)
    if np.min(-np.diff(sigma, append=0)) <= max(np.shape(matrix)) * np.finfo(float).eps * sigma[0]:
        raise ValueError(f"singular values have a velocity only if simple and nonzero, and these are {sigma}")
    return np.einsum("ai,ab,ib->i", u, np.asarray(motion, dtype=float), vt)


def balanced_layers(matrix: Matrix, depth: int) -> list[Matrix]:
    """`depth` layers with product `matrix` and M_{j+1}ᵀM_{j+1} = M_jM_jᵀ. Their hidden width is min(m, n)."""
    _require_depth(depth)
    if depth == 1:
        return [np.array(matrix, dtype=float)]
    u, sigma, vt = np.linalg.svd(np.asarray(matrix, dtype=float), full_matrices=False)
    root = sigma ** (1 / depth)
    return [root[:, None] * vt, *(np.diag(root) for _ in range(depth - 2)), u * root]


def balance_defects(layers: Layers) -> list[Matrix]:
    """M_{j+1}ᵀM_{j+1} − M_jM_jᵀ for each pair of neighbours. Gradient flow conserves them."""
    return [late.T @ late - early @ early.T for early, late in pairwise(_chained(layers))]


def imbalance(layers: Layers) -> float:
    """The largest Frobenius norm among the balance defects."""
    return max((float(np.linalg.norm(d.astype(float))) for d in balance_defects(layers)), default=0.0)


def balanced_velocity(matrix: Matrix, gradient: Matrix, depth: int) -> Matrix:
    """Ṁ = −Σ_j (MMᵀ)^((N−j)/N) ∇L (MᵀM)^((j−1)/N): gradient flow from a balanced start, from M alone."""
    _require_depth(depth)
    left, right = _float_roots(matrix, depth)
    power = np.linalg.matrix_power
    return -np.sum([power(left, depth - j) @ gradient @ power(right, j - 1) for j in range(1, depth + 1)], 0)


def gain(sigma: Matrix, depth: int) -> Matrix:
    """Nσ^(2−2/N), the factor by which balanced gradient flow multiplies the pull −u_iᵀ ∇L v_i on σ_i.

    >>> [round(float(gain(0.1, depth)), 3) for depth in (1, 2, 5)]
    [1.0, 0.2, 0.126]
    """
    _require_depth(depth)
    return depth * np.asarray(sigma, dtype=float) ** (2 - 2 / depth)


def _float_roots(matrix: Matrix, depth: int) -> tuple[Matrix, Matrix]:
    u, sigma, vt = np.linalg.svd(np.asarray(matrix, dtype=float), full_matrices=False)
    # A root would blow the rounding error of a zero singular value up to ε^(2/N).
    sigma[sigma <= max(np.shape(matrix)) * np.finfo(float).eps * sigma[0]] = 0
    root = sigma ** (2 / depth)
    return (u * root) @ u.T, (vt.T * root) @ vt


def _gram_roots(layers: Layers) -> tuple[Matrix, Matrix]:
    """(MMᵀ)^(1/N) and (MᵀM)^(1/N)."""
    matrix = end_to_end(layers)
    if matrix.dtype != object:
        return _float_roots(matrix, len(layers))
    if any(defect.any() for defect in balance_defects(layers)):
        raise ValueError("exact layers must be balanced, or the roots of MMᵀ are irrational: pass floats")
    return layers[-1] @ layers[-1].T, layers[0].T @ layers[0]


def _chained(layers: Layers) -> list[Matrix]:
    arrays = [np.asarray(layer) for layer in layers]
    if not arrays or any(array.ndim != 2 for array in arrays):
        raise ValueError("layers must be a list of one or more matrices, each out × in")
    for j, (early, late) in enumerate(pairwise(arrays), start=1):
        if late.shape[1] != early.shape[0]:
            raise ValueError(
                f"layer {j} has {early.shape[0]} outputs, but layer {j + 1} takes {late.shape[1]} inputs"
            )
    return arrays


def _scales(layers: Layers, scales: Layers | None) -> list[Matrix]:
    shapes = [np.shape(layer) for layer in layers]
    if scales is None:
        return [np.ones(shape, dtype=int) for shape in shapes]
    if (given := [np.shape(scale) for scale in scales]) != shapes:
        raise ValueError(f"scales have the shapes {given}, but the layers have {shapes}")
    return [np.asarray(scale) for scale in scales]


def _require_depth(depth: int) -> None:
    if depth < 1:
        raise ValueError(f"depth={depth} must be at least 1")


def _require_small(matrix: Matrix) -> None:
    if matrix.size > MAX_ENTRIES:
        raise ValueError(
            f"Q is limited to products of {MAX_ENTRIES:,} entries, not {matrix.size:,}: use velocity"
        )
