"""What the imputer learns, and how that fills a row."""

from dataclasses import dataclass

import numpy as np

from rankproof.numerics.spwnn.pacing import Array
from rankproof.numerics.spwnn.solution import Mask

_CHUNK_CELLS = 65_536  # rows are filled in chunks that stay in the processor's cache
_FLAT = 1e-12  # a curvature below which the seen entries say nothing of a direction


@dataclass(frozen=True)
class RowPenalty:
    """A quadratic penalty on a row's distance from `centre`, with each column measured in its `unit`.

    The orthonormal columns of `directions` have `weights` of at most 1, and all other directions have 1.
    A row moves freely along a direction of weight 0.
    """

    centre: Array
    unit: Array
    directions: Array
    weights: Array

    def fill(self, start: Array, gaps: Mask, *, steps: int = 1000, tolerance: float = 1e-13) -> Array:
        """`start` with each row's `gaps` moved to where the penalty is least, each row on its own."""
        filled = np.empty_like(start)
        size = max(_CHUNK_CELLS // start.shape[1], 128)
        for first in range(0, len(start), size):
            rows = slice(first, first + size)
            move = self._move((start[rows] - self.centre) / self.unit, gaps[rows], steps, tolerance)
            filled[rows] = start[rows] + move * self.unit
        return filled

    def _move(self, rows: Array, gaps: Mask, steps: int, tolerance: float) -> Array:
        """Conjugate gradients, run for all rows at once."""
        relief = (self.directions * (1 - self.weights)).T
        free = gaps.astype(float)

        def weigh(vectors: Array) -> Array:
            return (vectors - (vectors @ self.directions) @ relief) * free

        move, residual = np.zeros_like(rows), -weigh(rows)
        direction, size, goal = residual.copy(), _dot(residual, residual), tolerance**2 * _dot(rows, rows)
        active = size > goal
        for _ in range(steps):
            if not active.any():
                break
            image = weigh(direction)
            curvature = _dot(direction, image)
            active &= curvature > _FLAT * _dot(direction, direction)
            length = np.divide(size, curvature, out=np.zeros_like(size), where=active)
            move += length * direction
            residual -= length * image
            last, size = size, _dot(residual, residual)
            active &= size > goal
            direction = residual + np.divide(size, last, out=np.zeros_like(size), where=active) * direction
        return move


@dataclass(frozen=True)
class Model:
    """A fitted model of a table's rows.

    Attributes:
        penalties: Applied in turn, so the first settles what the last leaves free.
        error: The RMSE on held-out entries, in standard deviations of their columns.
        column_errors: The same for each column of a noisy table, or NaN if it has few held-out entries.
        column_ratios: Each column's held-out error over that of its mean, plus what chance could take off it.
    """

    penalties: tuple[RowPenalty, ...]
    rank: int
    error: float
    steps: int
    converged: bool
    column_errors: Array | None = None
    column_ratios: Array | None = None

    def estimate(self, table: Array) -> Array:
        """The table with an estimate for each NaN."""
        gaps = np.isnan(table)
        filled = np.where(gaps, self.penalties[0].centre, table)
        for penalty in self.penalties:
            filled = penalty.fill(filled, gaps)
        return filled


def column_moments(table: Array) -> tuple[Array, Array]:
    """The mean and standard deviation of each column's seen entries, without overflow or underflow."""
    peak = np.nanmax(np.abs(table), axis=0)
    peak[peak == 0] = 1.0
    shrunk = table / peak
    return np.nanmean(shrunk, axis=0) * peak, np.nanstd(shrunk, axis=0) * peak


def _dot(first: Array, second: Array) -> Array:
    return np.einsum("ij,ij->i", first, second)[:, None]
