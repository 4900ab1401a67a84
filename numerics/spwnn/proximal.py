"""Proximal gradient descent on Eq. 2: the mean squared error of the seen entries plus μR(M).

A step fills the gaps from the iterate, takes an SVD and shrinks the singular values. μ is approached by
halving from a value that leaves about one singular value, so the rank grows to what the data need.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from .pacing import Array
from .penalties import singular_values
from .solution import Mask, Solution, Status, split_seen
from .spectrum import Nuclear, Penalty, Ratio, Reweighted, Spwnn

_PATH_TOLERANCE = 1e-2
_ROUNDING = 64 * np.finfo(float).eps


def solve_proximal(
    observed: ArrayLike,
    *,
    penalty: Penalty | None = None,
    mu: float = 1e-5,
    tolerance: float = 1e-5,
    max_steps: int = 20_000,
    callback: Callable[[Array], bool | None] | None = None,
) -> Solution:
    """Find a local minimum of mean((M − observed)²) + μR(M). The rank is found.

    Args:
        observed: The matrix, with NaN for each missing entry.
        penalty: R, from `spectrum`. The default is SPWNN at p = 0.1, with its threshold fully grown.
        tolerance: Stop when a step is this small beside the penalty's pull, which it balances at a minimum.
        callback: Gets the iterate after each step, and stops the solver by returning True.

    >>> solution = solve_proximal([[1, 2, 3], [2, 4, 6], [3, np.nan, 9]])
    >>> solution.status, solution.rank, round(float(solution.matrix[2, 1]), 3)
    ('converged', 1, 6.0)
    """
    penalty = Spwnn(0.1) if penalty is None else penalty
    if isinstance(penalty, Reweighted) or (isinstance(penalty, Spwnn) and penalty.frozen):
        raise ValueError(f"penalty={penalty!r} freezes its weights, so it has no objective to descend")
    if not 0 < mu < np.inf:
        raise ValueError(f"mu={mu!r} must be a positive number; for the limit at 0 use solve_irls")
    data, seen = split_seen(observed)
    point = _Point(np.zeros_like(data), np.zeros(min(data.shape)))
    if not data.any():
        return Solution(point.matrix, "converged", rank=0, steps=0, rejected=0)

    status: Status | None = None
    steps = rejected = 0
    for stage in _path(data, seen, penalty, mu * seen.sum() / 2, tolerance):
        descent, status = stage.descend(point), None
        while status is None and steps < max_steps:
            point, retaken, status = next(descent)
            steps, rejected = steps + 1, rejected + retaken
            if callback and callback(point.matrix):
                status = "stopped"
        if status in (None, "stopped"):
            break
    return Solution(point.matrix, status or "step-limit", int(np.count_nonzero(point.sigma)), steps, rejected)


def shrink(sigma: Array, penalty: Penalty, strength: float) -> Array:
    """The proximal map on singular values: the s ≥ 0 that minimizes ½‖s − σ‖² + `strength`·R(s).

    The fixed point of s = σ − strength·∂R(s) is followed down from σ. A concave R has a second minimum at 0,
    so the smallest values are then dropped for as long as that lowers the objective.
    """

    def objective(values: Array) -> float:
        return float(np.sum((values - sigma) ** 2)) / 2 + strength * penalty.value(values)

    shrunk = sigma
    for _ in range(50):
        last = shrunk
        shrunk = np.where(last > 0, np.maximum(sigma - strength * penalty.slopes(last), 0), 0)
        if np.abs(shrunk - last).max() <= _ROUNDING * sigma[0]:
            break
    lowest = objective(shrunk)
    for index in np.flatnonzero(shrunk)[::-1]:
        dropped = np.where(np.arange(len(sigma)) < index, shrunk, 0)
        if (value := objective(dropped)) >= lowest:
            break
        shrunk, lowest = dropped, value
    return shrunk


@dataclass(frozen=True)
class _Point:
    matrix: Array
    sigma: Array


@dataclass(frozen=True)
class _Stage:
    """The problem ½‖M − data‖² over the seen entries + strength·R(M)."""

    data: Array
    seen: Mask
    penalty: Penalty
    strength: float
    tolerance: float

    def objective(self, point: _Point) -> float:
        residual = (point.matrix - self.data)[self.seen]
        return float(residual @ residual) / 2 + self.strength * self.penalty.value(point.sigma)

    def step(self, start: Array) -> tuple[_Point, bool]:
        """The proximal step from `start`, and whether it is short enough to stop."""
        left, sigma, right = np.linalg.svd(np.where(self.seen, self.data, start), full_matrices=False)
        shrunk = shrink(sigma, self.penalty, self.strength)
        matrix = (left * shrunk) @ right
        short = max(self.tolerance * np.linalg.norm(sigma - shrunk), _ROUNDING * np.linalg.norm(sigma))
        return _Point(matrix, shrunk), bool(np.linalg.norm(matrix - start) <= short)

    def descend(self, point: _Point) -> Iterator[tuple[_Point, bool, Status | None]]:
        """Steps with momentum, each with whether the objective would have risen and restarted it."""
        previous, value, run = point, self.objective(point), 0
        while True:
            ceiling = value * (1 + _ROUNDING * len(point.sigma))
            moved, done = self.step(point.matrix + run / (run + 3) * (point.matrix - previous.matrix))
            if retaken := run > 0 and bool(self.objective(moved) > ceiling):
                moved, done = self.step(point.matrix)
                run = 0
            if not (value := self.objective(moved)) <= ceiling:
                yield point, True, "stalled"
                return
            previous, point, run = point, moved, run + 1
            yield point, retaken, "converged" if done else None


def _path(data: Array, seen: Mask, penalty: Penalty, strength: float, tolerance: float) -> Iterator[_Stage]:
    """Stages of halving strength, then the problem itself.

    A penalty that divides by ‖M‖_F falls to nothing as a missing entry runs off to infinity. So the earlier
    stages hold ‖M‖_F at its estimate from the seen entries, until the rank has settled.
    """
    held, weakest = penalty, strength
    if isinstance(penalty, Ratio) or (isinstance(penalty, Spwnn) and penalty.normalized):
        held = (
            replace(penalty, normalized=False, threshold=np.inf) if isinstance(penalty, Spwnn) else Nuclear()
        )
        weakest /= float(np.linalg.norm(data) / np.sqrt(seen.mean()))
    sigma = singular_values(data)
    slopes = held.slopes(sigma)
    current = float(np.max(sigma[slopes > 0] / slopes[slopes > 0], initial=0)) / 4
    while current > weakest:
        yield _Stage(data, seen, held, current, _PATH_TOLERANCE)
        current /= 2
    if held is not penalty:
        yield _Stage(data, seen, held, weakest, _PATH_TOLERANCE)
    yield _Stage(data, seen, penalty, strength, tolerance)
