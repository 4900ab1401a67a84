"""The linear system on a matrix's missing entries that a reweighted spectral penalty gives.

With leading singular vectors u_i and v_j, the penalty weighs the direction u_i v_jᵀ by `both[i, j]`, a
direction that shares only u_i or only v_i by `one[i]`, and every other direction by 1.
"""

import numpy as np
from scipy.sparse.linalg import LinearOperator, cg

from .leading import Triplets
from .pacing import Array
from .solution import Mask

_DAMPING = 1e-9  # keeps rounding from moving entries that the seen ones do not determine
_CG_STEPS = 300
_LARGEST_BLOCK = 40
_MOST_BLOCK_ENTRIES = 10_000_000


class Gaps:
    """The missing entries of a matrix, in row-major order. The solve is fastest for a tall matrix."""

    def __init__(self, seen: Mask) -> None:
        self.shape = seen.shape
        self.places = np.flatnonzero(~seen)
        counts = np.count_nonzero(~seen, axis=1)
        starts = np.cumsum(counts) - counts
        self._rows_by_count = [
            starts[counts == count, None] + np.arange(count)
            for count in np.unique(counts)[::-1]
            if 0 < count <= _LARGEST_BLOCK
        ]

    def solve(
        self, top: Triplets, one: Array, both: Array, target: Array, *, rtol: float, atol: float = 0.0
    ) -> Array:
        """The entries whose weighted matrix equals `target` on the gaps, by conjugate gradients."""
        left, right = top.left, top.right
        overlap = both - one[:, None] - one + 1
        matrix = np.zeros(self.shape)

        def weigh(entries: Array) -> Array:
            matrix.ravel()[self.places] = entries
            on_left, on_right = left.T @ matrix, matrix @ right
            rows = (overlap * (on_left @ right)) @ right.T + (one - 1)[:, None] * on_left
            correction = np.hstack([left, on_right * (one - 1)]) @ np.vstack([rows, right.T])
            return (1 + _DAMPING) * entries + correction.ravel()[self.places]

        operator = LinearOperator((len(target), len(target)), matvec=weigh, dtype=float)
        return cg(operator, target, M=self._by_rows(right, one), rtol=rtol, atol=atol, maxiter=_CG_STEPS)[0]

    def _by_rows(self, right: Array, one: Array) -> LinearOperator:
        """A preconditioner that solves each poorly seen row apart from the others.

        A row with barely more seen entries than the rank makes the system nearly singular. A tall matrix has
        many such rows, and conjugate gradients alone would need a step for each.
        """
        blocks, entries = [], 0
        for rows in self._rows_by_count:
            count = rows.shape[1]
            entries += rows.size * max(count, len(one))
            if self.shape[1] - count >= 2 * len(one) or entries > _MOST_BLOCK_ENTRIES:
                break
            vectors = right[self.places[rows] % self.shape[1]]
            block = (vectors * (one - 1)) @ vectors.mT + (1 + _DAMPING) * np.eye(count)
            blocks.append((rows, np.linalg.inv(block)))

        def apply(target: Array) -> Array:
            solved = target.copy()
            for rows, inverse in blocks:
                solved[rows] = (inverse @ target[rows, None])[..., 0]
            return solved

        return LinearOperator((len(self.places), len(self.places)), matvec=apply, dtype=float)


def undetermined_entries(seen: Mask, top: Triplets) -> Mask:
    """The missing entries that can move, to first order, without changing a seen entry or the rank of `top`.

    They carry the null space of K = (I − UUᵀ) ⊗ (I − VVᵀ) on the gaps. For a random z and a tiny δ, the
    vector δ(K + δ)⁻¹z is the part of z in that space.
    """
    if seen.shape[0] < seen.shape[1]:
        return undetermined_entries(seen.T, Triplets(top.right, top.sigma, top.left)).T
    gaps, rank = Gaps(seen), len(top.sigma)
    probe = np.random.default_rng(0).standard_normal(len(gaps.places))
    null_part = _DAMPING * gaps.solve(top, np.zeros(rank), np.zeros((rank, rank)), probe, rtol=0, atol=1e-3)
    free = np.zeros(seen.shape, dtype=bool)
    free.flat[gaps.places] = np.abs(null_part) > 1e-2
    return free
