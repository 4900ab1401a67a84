"""Eq. 2 with the sum loss on a large sparse matrix, with M held as two thin factors.

A step costs O(entries × width) in place of a dense SVD. The width caps the rank, which the paper does not do.
"""

import math
import warnings
from itertools import pairwise

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from rankproof.numerics.spwnn.pacing import Array
from rankproof.numerics.spwnn.proximal import shrink
from rankproof.numerics.spwnn.spectrum import Penalty

Codes = NDArray[np.integer]
# torch's β₂ would remember the first gradients all through a short run, and its ε would freeze a small start.
BETAS, EPSILON = (0.9, 0.95), 1e-15
_NEGLIGIBLE = 1e-7  # beside σ₁: smaller singular values are lost in the rounding of float32 factors


class Entries:
    """The seen entries of a matrix, each position once, laid out for products with thin factors."""

    def __init__(self, rows: Codes, columns: Codes, values: Array, shape: tuple[int, int]) -> None:
        order = np.lexsort((columns, rows))
        rows, columns = rows[order], columns[order]
        if np.any((np.diff(rows) == 0) & (np.diff(columns) == 0)):
            raise ValueError("a position is given twice: resolve repeated pairs first")
        by_column = np.argsort(columns, kind="stable")
        self.shape = shape
        self.values = torch.tensor(values[order], dtype=torch.float32)
        self._by_column = torch.tensor(by_column, dtype=torch.int32)
        self._matrix = _pattern(rows, columns, shape)
        self._transpose = _pattern(columns[by_column], rows[by_column], shape[::-1])

    def sample(self, left: Tensor, right: Tensor) -> Tensor:
        """The entries of left·rightᵀ at the seen positions, in the order of `values`."""
        return torch.sparse.sampled_addmm(self._matrix, left, right.T, beta=0).values()

    def times(self, values: Tensor, factor: Tensor) -> Tensor:
        """S·factor, where S has these values at the seen positions and zeros elsewhere."""
        self._matrix.values().copy_(values)
        return self._matrix @ factor

    def transposed_times(self, values: Tensor, factor: Tensor) -> Tensor:
        """Sᵀ·factor."""
        torch.index_select(values, 0, self._by_column, out=self._transpose.values())
        return self._transpose @ factor


class ThinNetwork:
    """M = M_N … M₁ with hidden layers of `width` units, trained by Adam. M is ``left @ right.T``.

    Each layer starts Gaussian, with singular values near scale^(1/N) as in the dense network. So narrow
    a chain of Gaussian layers is badly conditioned, and a deep one then stays at rank one. With `middle_pace`
    the layers between the first and the last start orthogonal instead, and move at that share of the rate.
    """

    def __init__(
        self,
        entries: Entries,
        *,
        depth: int,
        width: int,
        scale: float,
        seed: int,
        middle_pace: float | None = None,
    ) -> None:
        if depth < 2:
            raise ValueError(f"depth={depth} has no hidden layer to make thin: use ThinProximal")
        rng = np.random.default_rng(seed)
        rows, columns = entries.shape
        shapes = [(after, before) for before, after in pairwise([columns, *[width] * (depth - 1), rows])]
        layers = [
            scale ** (1 / depth) / math.sqrt(max(shape)) * rng.standard_normal(shape) for shape in shapes
        ]
        if middle_pace is not None:
            layers[1:-1] = [np.linalg.qr(layer).Q for layer in layers[1:-1]]
        self.entries = entries
        self._paces = 1.0, 1.0 if middle_pace is None else middle_pace
        self.right, *self.middle, self.last = (
            torch.tensor(np.ascontiguousarray(layer), dtype=torch.float32)
            for layer in (layers[0].T, *layers[1:])
        )
        groups = [{"params": [self.right, self.last]}, {"params": self.middle}]
        self._adam = torch.optim.Adam(groups, betas=BETAS, eps=EPSILON, fused=True)
        self._forward()

    def step(self, rate: float, penalty: Penalty | None = None, mu: float = 0.0) -> None:
        """One Adam step on L + μR."""
        pull = 2 * (self.entries.sample(self.left, self.right) - self.entries.values)
        to_left = self.entries.times(pull, self.right)
        self.right.grad = self.entries.transposed_times(pull, self.left)
        if penalty is not None:
            by_left, by_right = penalty_gradients(self.left, self.right, penalty)
            to_left.add_(by_left, alpha=mu)
            self.right.grad.add_(by_right, alpha=mu)
        self.last.grad = to_left @ self._cores[-1].T if self.middle else to_left
        outer = self.last.T @ to_left
        for layer, below in zip(self.middle[::-1], self._cores[-2::-1], strict=True):
            layer.grad = outer @ below.T
            outer = layer.T @ outer
        for group, pace in zip(self._adam.param_groups, self._paces, strict=True):
            group["lr"] = rate * pace
        self._adam.step()
        self._forward()

    def _forward(self) -> None:
        self._cores = [torch.eye(self.right.shape[1])]
        for layer in self.middle:
            self._cores.append(layer @ self._cores[-1])
        self.left = self.last @ self._cores[-1] if self.middle else self.last


class ThinProximal:
    """Proximal gradient descent with momentum on M itself, whose rank stays at most `width`.

    The matrix to shrink is sparse plus low rank, and one round of subspace iteration from the last step's
    vectors stands in for its SVD. Momentum restarts whenever the objective rises. M is ``left @ right.T``.
    """

    def __init__(self, entries: Entries, *, width: int, seed: int) -> None:
        rows, columns = entries.shape
        start = np.random.default_rng(seed).standard_normal((columns, min(width, rows, columns)))
        self.entries = entries
        self.right = torch.tensor(np.linalg.qr(start).Q, dtype=torch.float32)
        self.left = torch.zeros(rows, self.right.shape[1])
        self._residual = entries.values
        self._previous = self.left, self.right, self._residual
        self._objective, self._run = math.inf, 0

    def step(self, rate: float, penalty: Penalty | None, mu: float) -> None:
        """One step on L + μR. The longest safe rate is ½, which replaces the seen entries by the data."""
        if penalty is None:
            raise ValueError(
                "the proximal solver needs a penalty: without one, only the width limits the rank"
            )
        momentum = self._run / (self._run + 3)
        old_left, old_right, old_residual = self._previous
        left = torch.hstack([(1 + momentum) * self.left, -momentum * old_left])
        right = torch.hstack([self.right, old_right])
        pull = 2 * rate * ((1 + momentum) * self._residual - momentum * old_residual)
        basis, _, _ = _tall_svd(left @ (right.T @ self.right) + self.entries.times(pull, self.right))
        vectors, sigma, rotation = _tall_svd(
            right @ (left.T @ basis) + self.entries.transposed_times(pull, basis)
        )
        shrunk = shrink(sigma, penalty, rate * mu)
        self._previous = self.left, self.right, self._residual
        self.left, self.right = basis @ torch.tensor(rotation * shrunk, dtype=torch.float32), vectors
        self._residual = self.entries.values - self.entries.sample(self.left, self.right)
        objective = float(self._residual.double().square().sum()) + mu * penalty.value(shrunk)
        self._objective, self._run = objective, self._run + 1 if objective <= self._objective else 0


def penalty_gradients(left: Tensor, right: Tensor, penalty: Penalty) -> tuple[Tensor, Tensor]:
    """The gradients of R(left·rightᵀ) in its two factors, from an SVD of width × width."""
    left, right = left.double(), right.double()
    left_root, right_root = _gram_root(left), _gram_root(right)
    inner_left, sigma, inner_right = np.linalg.svd(left_root.T @ right_root)
    sigma[sigma < _NEGLIGIBLE * sigma[0]] = 0
    ratios = np.divide(penalty.slopes(sigma), sigma, out=np.zeros_like(sigma), where=sigma > 0)
    # With M = UΣVᵀ, these are rightᵀV and leftᵀU; and U = left·rightᵀV/σ needs no inverse of a factor.
    of_right, of_left = right_root @ inner_right.T, left_root @ inner_left
    by_left = left @ torch.from_numpy((of_right * ratios) @ of_right.T)
    by_right = right @ torch.from_numpy((of_left * ratios) @ of_left.T)
    return by_left.float(), by_right.float()


def thin_spectrum(left: Tensor, right: Tensor) -> Array:
    """The singular values of left·rightᵀ."""
    core = _gram_root(left.double()).T @ _gram_root(right.double())
    return np.linalg.svd(core, compute_uv=False).astype(float)


def _gram_eigen(factor: Tensor) -> tuple[Array, Array]:
    """The singular values of a tall factor in falling order, and its right singular vectors."""
    gram = (factor.T @ factor).numpy()
    if not np.isfinite(gram).all():
        raise FloatingPointError("the factors overflowed")
    values, vectors = np.linalg.eigh(gram)
    return np.sqrt(values[::-1].clip(min=0)), vectors[:, ::-1]


def _gram_root(factor: Tensor) -> Array:
    """A square T with TTᵀ = factorᵀ·factor."""
    sigma, vectors = _gram_eigen(factor)
    return vectors * sigma


def _tall_svd(factor: Tensor) -> tuple[Tensor, Array, Array]:
    """U, σ and V. A column of U is zero where σ is negligible."""
    factor = factor.double()
    sigma, vectors = _gram_eigen(factor)
    sigma[sigma < _NEGLIGIBLE * sigma[0]] = 0
    scaled = np.divide(vectors, sigma, out=np.zeros(vectors.shape), where=sigma > 0)
    return (factor @ torch.from_numpy(scaled)).float(), sigma, vectors


def _pattern(rows: Codes, columns: Codes, shape: tuple[int, int]) -> Tensor:
    starts = torch.tensor(np.searchsorted(rows, np.arange(shape[0] + 1)), dtype=torch.int32)
    positions = torch.tensor(columns, dtype=torch.int32)
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Sparse CSR tensor support is in beta")
        return torch.sparse_csr_tensor(
            starts, positions, torch.zeros(len(rows)), shape, check_invariants=True
        )
