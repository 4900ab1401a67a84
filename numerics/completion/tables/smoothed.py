"""Reweighted least squares for a noisy table, on a spectrum that is smoothed at the level of the noise.

A step takes the weights ∂R/∂σ ÷ σ from the smoothed singular values, and moves each row's gaps towards the
least weighted norm. It is the step of IRLS with weights on one side only, so they also complete new rows.
There are two ways to smooth. A `level` ε makes every singular value √(σ² + ε²). A `rank` lets the values past
it share their variance, and measures each column in units of its own noise, as factor analysis does.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from rankproof.numerics.completion.tables.rows import RowPenalty
from rankproof.numerics.spwnn.pacing import Array
from rankproof.numerics.spwnn.solution import Mask
from rankproof.numerics.spwnn.spectrum import Penalty

PenaltyAt = Callable[[float], Penalty]  # from the smallest smoothed singular value

ALL_DIRECTIONS_UP_TO = 400  # columns
MOST_DIRECTIONS = 100  # for a wider table
SMALLEST_LEVEL = 1e-6
_PRIOR_ENTRIES = 10  # the weight of the mean noise in each column's own
_ROW_STEPS = 4


@dataclass
class SmoothedFit:
    """A standardized table with its gaps filled, and the leading eigenpairs of its covariance.

    Arrays are replaced and never changed, so a shallow copy is a fit of its own.
    """

    filled: Array
    gaps: Mask
    penalty_at: PenaltyAt
    centre: Array
    unit: Array
    directions: Array
    variances: Array  # one for each column: those beyond the directions share what is left
    doubt: Array  # what the uncertainty of its filled entries adds to each column's variance
    level: float = SMALLEST_LEVEL
    rank: int | None = None

    @classmethod
    def start(cls, table: Array, gaps: Mask, penalty_at: PenaltyAt, rng: np.random.Generator) -> Self:
        rows, columns = table.shape
        wide = columns > ALL_DIRECTIONS_UP_TO
        basis = rng.standard_normal((columns, min(rows, MOST_DIRECTIONS))) if wide else np.eye(columns)
        zeros = np.zeros(columns)
        fit = cls(np.where(gaps, 0.0, table), gaps, penalty_at, zeros, zeros + 1, basis, zeros, zeros)
        fit._update_spectrum()
        return fit

    def at_rank(self, rank: int) -> Self:
        wide = len(self.directions) > ALL_DIRECTIONS_UP_TO
        directions = self.directions[:, : rank + 5] if wide else self.directions
        return replace(self, directions=directions, level=SMALLEST_LEVEL, rank=rank)

    def settle(self, tolerance: float, max_steps: int, on_step: Callable[[], None]) -> tuple[int, bool]:
        """Step until the gaps move by under `tolerance` in RMS. Returns the steps, and whether they did."""
        goal = tolerance * np.sqrt(np.count_nonzero(self.gaps))
        for step in range(1, max_steps + 1):
            on_step()
            self._update_spectrum()
            if self.rank is not None:
                self._update_unit()
                self._update_spectrum()
            last, self.filled = self.filled, self.row_penalty().fill(self.filled, self.gaps, steps=_ROW_STEPS)
            self._update_doubt()
            if np.linalg.norm(self.filled - last) <= goal:
                return step, True
        return max_steps, False

    def row_penalty(self) -> RowPenalty:
        directions, sigma = self.directions[:, : self.rank], np.sqrt(self._smoothed_variances())
        weights = self.penalty_at(sigma[-1]).slopes(sigma) / sigma
        relative = weights / weights[-1] if weights[-1] > 0 else np.ones_like(weights)
        # The ratio's slope turns negative at large σ. No direction gets more freedom than its variance shows.
        bounded = np.clip(relative, (sigma[-1] / sigma) ** 2, 1)
        return RowPenalty(self.centre, self.unit, directions, bounded[: directions.shape[1]])

    def _smoothed_variances(self) -> Array:
        variances = self.variances + self.level**2
        if self.rank is not None:
            variances[self.rank :] = variances[self.rank :].mean()
        return variances

    def _update_spectrum(self) -> None:
        """Diagonalize the covariance, or for a wide table take one step of subspace iteration on it."""
        self.centre = self.filled.mean(axis=0)
        centred, doubt = self.filled - self.centre, self.doubt / self.unit**2
        centred /= self.unit * np.sqrt(len(centred))
        if len(self.directions) <= ALL_DIRECTIONS_UP_TO:
            variances, directions = np.linalg.eigh(centred.T @ centred + np.diag(doubt))
        else:
            basis = np.linalg.qr(centred.T @ (centred @ self.directions) + doubt[:, None] * self.directions).Q
            scores = centred @ basis
            variances, rotation = np.linalg.eigh(scores.T @ scores + (basis.T * doubt) @ basis)
            directions = basis @ rotation
        others = len(directions) - len(variances)
        rest = (np.vdot(centred, centred) + doubt.sum() - variances.sum()) / max(others, 1)
        self.variances = np.concatenate([variances[::-1], np.full(others, min(rest, variances[0]))]).clip(0)
        self.directions = np.ascontiguousarray(directions[:, ::-1])

    def _update_unit(self) -> None:
        """Measure each column by the variance that the leading directions leave in it."""
        variances = self._smoothed_variances()
        explained = self.directions[:, : self.rank] ** 2 @ (variances[: self.rank] - variances[-1])
        noise = (self.filled.var(axis=0) + self.doubt - explained * self.unit**2).clip(SMALLEST_LEVEL**2)
        seen = np.count_nonzero(~self.gaps, axis=0)
        noise = (seen * noise + _PRIOR_ENTRIES * noise.mean()) / (seen + _PRIOR_ENTRIES)
        self.unit = np.sqrt(noise / noise.mean())

    def _update_doubt(self) -> None:
        """Fills lie on the model and so understate the variance: each adds 1/precision of its column."""
        precisions = 1 / self._smoothed_variances()
        relief = self.directions**2 @ (1 - precisions[: self.directions.shape[1]] / precisions[-1])
        diagonal = np.maximum(precisions[-1] * (1 - relief), precisions[0])
        self.doubt = self.gaps.mean(axis=0) * self.unit**2 / diagonal
