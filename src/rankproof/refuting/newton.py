"""Move cases onto equations that no recipe meets, by the method of Gauss and Newton."""

from collections.abc import Sequence

import numpy as np

from ..theory.terms import Term
from .draws import Values
from .space import Sizes, Space

MAX_UNKNOWNS = 80
ROWS = 16  # that are moved at once
_STEPS = 40
_NUDGE = 1e-7


def settled(space: Space, sizes: Sizes, free: Values, equations: Sequence[Term]) -> Values:
    """The first cases, after as many steps as they take. One that gets nowhere fails the hypotheses later."""
    real = [term for term in free if space.plan.free[term] == "real"]
    free = {term: value[:ROWS] for term, value in free.items()}
    widths = [free[term][0].size for term in real]
    if not real or sum(widths) > MAX_UNKNOWNS:
        return free

    def unpacked(points: np.ndarray) -> Values:
        times = len(points) // len(free[real[0]])
        values = {term: np.repeat(value, times, axis=0) for term, value in free.items()}
        parts = np.split(points, np.cumsum(widths)[:-1], axis=1)
        return values | {
            term: part.reshape(values[term].shape) for term, part in zip(real, parts, strict=True)
        }

    def gaps(points: np.ndarray) -> np.ndarray:
        at = space.at(sizes, unpacked(points))
        parts = [at.full(at(each.args[0]) - at(each.args[1])).reshape(len(points), -1) for each in equations]
        return np.nan_to_num(np.concatenate(parts, axis=1), nan=0, posinf=0, neginf=0)

    x = np.concatenate([free[term].reshape(len(free[term]), -1) for term in real], axis=1)
    nudges = np.eye(x.shape[1] + 1, x.shape[1], -1) * _NUDGE  # the first row stays where it is
    for _ in range(_STEPS):
        scale = abs(x).max(1, keepdims=True) + 1e-3
        values = gaps((x[:, None] + nudges * scale[:, None]).reshape(-1, x.shape[1])).reshape(
            len(x), len(nudges), -1
        )
        jacobian = np.nan_to_num(
            (values[:, 1:] - values[:, :1]) / (_NUDGE * scale[:, None]), posinf=0, neginf=0
        )
        step = np.nan_to_num((values[:, :1] @ np.linalg.pinv(jacobian, rtol=1e-6))[:, 0])
        length = abs(step).max(1, keepdims=True)
        x = x - step * np.minimum(1, (1 + scale) / (length + 1e-300))
        if np.mean(length < 1e-15 * scale) > 0.7:
            break
    return unpacked(x)
