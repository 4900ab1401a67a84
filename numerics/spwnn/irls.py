"""Iteratively reweighted least squares: the limit μ → 0 of the SPWNN objective.

In that limit the seen entries are held, and the missing ones lower Σσ_i^q with q = 1 − p. Below a level ε the
power is replaced by the parabola that touches it there, so a step needs only the singular values above ε.
The weights follow Kümmerle and Mayrink Verdun (ICML 2021).
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from .gaps import Gaps
from .leading import Triplets, leading_triplets
from .pacing import Array
from .solution import Solution, Status, degrees_of_freedom, split_seen
from .spectrum import Spwnn

_SHRINK = 0.3
_SETTLED = 1e-4  # a fall of the objective, in units of ε, too small to wait for
_CG_TOLERANCE = 1e-2
_PATIENCE = 30  # steps for which the rank may overshoot what the seen entries could determine


def solve_irls(
    observed: ArrayLike,
    *,
    p: float = 0.9,
    tolerance: float = 1e-13,
    max_steps: int = 500,
    max_rank: int | None = None,
    callback: Callable[[Array], bool | None] | None = None,
) -> Solution:
    """Complete a matrix that has exactly low rank. The rank is found, and the seen entries are kept.

    Args:
        observed: The matrix, with NaN for each missing entry.
        p: The exponent of SPWNN's weights σ^−p, in [0, 1). At 0 this minimizes the nuclear norm.
        tolerance: Singular values below this share of the largest count as zero.
        max_rank: Give up when more singular values than this stand above ε. It bounds the cost of a step.
        callback: Gets the iterate after each step, and stops the solver by returning True.

    >>> solution = solve_irls([[1, 2, 3], [2, 4, 6], [3, np.nan, 9]])
    >>> solution.status, solution.rank, round(float(solution.matrix[2, 1]), 9)
    ('converged', 1, 6.0)
    """
    penalty = Spwnn(p, normalized=False)
    matrix, seen = split_seen(observed)
    if not matrix.any():
        return Solution(matrix, "converged", rank=0, steps=0, rejected=0)
    if wide := matrix.shape[0] < matrix.shape[1]:
        matrix, seen = matrix.T.copy(), seen.T
    gaps = Gaps(seen)
    unit = 2.0 ** np.floor(
        np.log2(np.abs(matrix).max())
    )  # a power of two, so that seen entries return exactly
    matrix /= unit

    def as_given(iterate: Array) -> Array:
        return (iterate.T if wide else iterate) * unit

    most = min(matrix.shape) if max_rank is None else max_rank
    triplets = leading_triplets(matrix, np.inf, most)
    level = triplets.sigma[0]
    status: Status = "step-limit"
    steps = rejected = overshot = 0
    while steps < max_steps:
        steps += 1
        before = _Smoothed(matrix, triplets.above(level), level, penalty)
        for cautious in (False, True):
            step = before.step(gaps, cautious)
            candidate = matrix.copy()
            candidate.ravel()[gaps.places] += step
            moved = leading_triplets(candidate, level, most, triplets)
            after = _Smoothed(candidate, moved.above(level), level, penalty)
            if after.value <= before.value + before.rounding:
                break
            rejected += 1
        else:
            status = "stalled"
            break
        matrix, triplets = candidate, moved
        if callback and callback(as_given(matrix)):
            status = "stopped"
            break

        rank, floor = triplets.count_above(level), tolerance * triplets.sigma[0]
        overshot = (
            overshot + 1 if degrees_of_freedom(matrix.shape, rank) > matrix.size - len(gaps.places) else 0
        )
        settled = np.linalg.norm(step) < level or before.value - after.value < _SETTLED
        if overshot > _PATIENCE or (settled and rank > min(most, min(matrix.shape) - 1)):
            status = "not-low-rank"
            break
        if not settled:
            continue
        if triplets.sigma[rank] <= floor:
            status = "not-low-rank" if overshot else "converged"
            break
        level = max(min(_SHRINK * level, triplets.sigma[rank]), floor)
        if triplets.sigma[-1] > level and len(triplets.sigma) < min(matrix.shape):
            triplets = leading_triplets(matrix, level, most, triplets)
            if triplets.count_above(level) > most:
                status = "not-low-rank"
                break
    return Solution(as_given(matrix), status, triplets.count_above(level), steps, rejected)


class _Smoothed:
    """The smoothed penalty at one matrix, in units of ε, with the quadratic that touches it there."""

    def __init__(self, matrix: Array, top: Triplets, level: float, penalty: Spwnn) -> None:
        self.top, self.penalty, self.q = top, penalty, 1 - penalty.p
        self.sigma = top.sigma / level
        self.tail = matrix - top.matrix()
        tail_norm, rank = np.linalg.norm(self.tail) / level, len(self.sigma)
        self.value = (penalty.value(self.sigma) - rank) / self.q + (rank + tail_norm**2) / 2
        # An SVD moves each singular value by a few roundings of the largest, and no slope exceeds 1.
        error = 4 * np.finfo(float).eps * np.sqrt(max(matrix.shape)) * self.sigma.max(initial=1.0)
        self.rounding = error * (1 + rank + tail_norm**2)

    def step(self, gaps: Gaps, cautious: bool) -> Array:
        """The change of the missing entries that lowers the quadratic."""
        own = self.penalty.slopes(self.sigma) / (self.q * self.sigma)
        one, both = self._mean(own, np.ones(1), cautious), self._mean(own[:, None], own, cautious)
        gradient = self.tail + (self.top.left * (own * self.top.sigma)) @ self.top.right.T
        noise = np.finfo(float).eps * self.top.sigma.max(initial=0.0)
        return gaps.solve(self.top, one, both, -gradient.ravel()[gaps.places], rtol=_CG_TOLERANCE, atol=noise)

    def _mean(self, first: Array, second: Array, cautious: bool) -> Array:
        """The weight of u_i v_jᵀ from those of u_i v_iᵀ and u_j v_jᵀ.

        The arithmetic mean always gives an upper bound. The power mean is much faster, and rarely fails to.
        """
        power = 1.0 if cautious else self.q / (self.q - 2)
        return ((first**power + second**power) / 2) ** (1 / power)
