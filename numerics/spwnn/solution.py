"""What the completion solvers take and return."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .pacing import Array

Mask = NDArray[np.bool_]
Status = Literal["converged", "step-limit", "stalled", "not-low-rank", "stopped"]


@dataclass(frozen=True)
class Solution:
    """A completed matrix, and how the solver came to stop.

    Attributes:
        status: "converged"; "step-limit"; "stalled", when no step lowered the objective; "not-low-rank", when
            no matrix that the seen entries could determine fits them exactly; or "stopped" by the callback.
        rank: The number of singular values that the solver kept.
        rejected: The steps that did not descend, and were taken again in a more cautious form.
    """

    matrix: Array
    status: Status
    rank: int
    steps: int
    rejected: int

    @property
    def converged(self) -> bool:
        return self.status == "converged"


def split_seen(observed: ArrayLike) -> tuple[Array, Mask]:
    """A copy of a matrix with zeros for its NaNs, and the mask of the other entries."""
    matrix = np.array(observed, dtype=float, order="C")
    if matrix.ndim != 2 or matrix.size == 0:
        raise ValueError(f"observed must have rows and columns, but its shape is {matrix.shape}")
    if np.isinf(matrix).any():
        row, column = np.argwhere(np.isinf(matrix))[0]
        raise ValueError(f"observed[{row}, {column}] is {matrix[row, column]}: mark a missing entry with NaN")
    seen = ~np.isnan(matrix)
    if not seen.any():
        raise ValueError("observed has no seen entry: all are NaN")
    matrix[~seen] = 0.0
    return matrix, seen


def degrees_of_freedom(shape: tuple[int, ...], rank: int) -> int:
    """The dimension r(m + n − r) of the m × n matrices of rank r."""
    return rank * (sum(shape) - rank)
