"""Fit a noisy table, with held-out entries to choose how its spectrum is smoothed and to find its rank."""

from bisect import bisect_left
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from rankproof.numerics.completion.tables.rows import Model, RowPenalty, column_moments
from rankproof.numerics.completion.tables.smoothed import SMALLEST_LEVEL, PenaltyAt, SmoothedFit
from rankproof.numerics.rmse import rmse
from rankproof.numerics.spwnn.pacing import Array
from rankproof.numerics.spwnn.solution import Mask

_SHRINK = 0.6  # from one level to the next
_TRIAL_STEPS = 8
_TRIAL_CELLS = 500_000
_HELD_OUT = 5_000  # folds of a tenth are added until this many entries are held out, or all are
_TOLERANCE = 2e-2  # of a step, as a share of the held-out error
_RANK_SLACK = 1.01
_LEAST_PER_COLUMN = 15
_LEAST_FOR_RATIO = 8
_BY_CHANCE = 2  # of n entries that nothing predicts, a fit may seem to explain this many n-ths


def fit_noisy(
    table: Array,
    penalty_at: PenaltyAt,
    *,
    max_steps: int,
    rng: np.random.Generator,
    progress: Callable[[str], None],
) -> Model:
    """Find the best level and the best rank, and fit all the seen entries with the better of the two."""
    mean, deviation = column_moments(table)
    unit = np.where(deviation > 0, deviation, np.where(mean == 0, 1.0, np.abs(mean)))
    scaled, gaps = (table - mean) / unit, np.isnan(table)
    rows = np.sort(rng.permutation(len(table))[: max(20 * len(mean), _TRIAL_CELLS // len(mean))])
    held = _held_out(~gaps[rows] & (deviation > 0), rng)
    if not held:
        means = RowPenalty(mean, unit, np.zeros((len(mean), 0)), np.zeros(0))
        return Model((means,), rank=0, error=np.nan, steps=1, converged=True)

    by_level = _best_level(_FoldFits.start(scaled[rows], held, penalty_at, rng), progress)
    rank, by_rank = _best_rank(by_level, progress)
    chosen = min(by_level, by_rank, key=lambda trial: trial.error)

    start = chosen.fits[0].row_penalty().fill(np.where(gaps, 0.0, scaled), gaps, steps=20)
    fit = replace(chosen.fits[0], filled=start, gaps=gaps)
    steps, converged = fit.settle(chosen.tolerance, max_steps, lambda: progress("fitting all entries"))
    penalty = fit.row_penalty()
    penalty = replace(penalty, centre=mean + unit * penalty.centre, unit=unit * penalty.unit)
    return Model((penalty,), rank, chosen.error, steps, converged, chosen.column_errors, chosen.column_ratios)


@dataclass(frozen=True)
class _FoldFits:
    """One fit for each fold, which has not seen the entries at that fold's flat positions."""

    fits: list[SmoothedFit]
    held: list[np.ndarray]
    truth: Array

    @classmethod
    def start(
        cls, table: Array, held: list[np.ndarray], penalty_at: PenaltyAt, rng: np.random.Generator
    ) -> Self:
        fits = []
        for places in held:
            gaps = np.isnan(table)
            gaps.flat[places] = True
            fits.append(SmoothedFit.start(table, gaps, penalty_at, rng))
        return cls(fits, held, table.flat[np.concatenate(held)])

    @property
    def misses(self) -> Array:
        guesses = [fit.filled.flat[places] for fit, places in zip(self.fits, self.held, strict=True)]
        return np.concatenate(guesses) - self.truth

    @property
    def error(self) -> float:
        return rmse(self.misses)

    @property
    def column_errors(self) -> Array:
        width = self.fits[0].filled.shape[1]
        columns = np.concatenate(self.held) % width
        counts = np.bincount(columns, minlength=width)
        squares = np.bincount(columns, self.misses**2, width)
        return np.sqrt(squares / np.where(counts >= _LEAST_PER_COLUMN, counts, np.nan))

    @property
    def column_ratios(self) -> Array:
        """The columns are centred, so the truth is what the mean misses by."""
        width = self.fits[0].filled.shape[1]
        columns = np.concatenate(self.held) % width
        counts = np.bincount(columns, minlength=width)
        own, means = (np.bincount(columns, misses**2, width) for misses in (self.misses, self.truth))
        known = (counts >= _LEAST_FOR_RATIO) & (means > 0)
        return np.sqrt(own / np.where(known, means, np.nan) + _BY_CHANCE / np.maximum(counts, 1))

    @property
    def tolerance(self) -> float:
        return _TOLERANCE * max(self.error, SMALLEST_LEVEL)

    def refitted(self, change: Callable[[SmoothedFit], SmoothedFit], on_step: Callable[[], None]) -> Self:
        fits, tolerance = [change(fit) for fit in self.fits], self.tolerance
        for fit in fits:
            fit.settle(tolerance, _TRIAL_STEPS, on_step)
        return replace(self, fits=fits)

    def error_when_cut(self, rank: int | None) -> float:
        """The error on part of the first fold, with its spectrum cut at a rank and not fitted again."""
        fit = replace(self.fits[0], rank=rank)
        rows, columns = np.divmod(self.held[0][:_HELD_OUT], fit.filled.shape[1])
        distinct, rows = np.unique(rows, return_inverse=True)
        filled = fit.row_penalty().fill(fit.filled[distinct], fit.gaps[distinct], steps=12)
        return rmse(filled[rows, columns], self.truth[: len(rows)])


def _held_out(eligible: Mask, rng: np.random.Generator) -> list[np.ndarray]:
    """Disjoint sets of flat positions, each a tenth of the eligible entries at most."""
    places = np.flatnonzero(eligible)
    size = int(np.clip(len(places) // 10, 1, 20 * _HELD_OUT))
    count = min(-(-_HELD_OUT // size), 10, len(places))
    return list(np.sort(rng.choice(places, (count, size), replace=False), axis=1))


def _best_level(trial: _FoldFits, progress: Callable[[str], None]) -> _FoldFits:
    """Lower the level from the largest singular value until the held-out error has twice failed to fall."""

    def at(level: float, start: _FoldFits) -> _FoldFits:
        message = f"choosing the smoothing, held-out error {start.error:.3g}"
        return start.refitted(lambda fit: replace(fit, level=level), lambda: progress(message))

    level, waited = float(np.sqrt(max(trial.fits[0].variances[0], 1.0))), 0
    best = trial = at(level, trial)
    while (level := level * _SHRINK) > SMALLEST_LEVEL and waited < 2:
        trial = at(level, trial)
        waited = waited + 1 if trial.error > 0.999 * best.error else 0
        best = min(best, trial, key=lambda trial: trial.error)
    return best


def _best_rank(smooth: _FoldFits, progress: Callable[[str], None]) -> tuple[int, _FoldFits]:
    """The least rank that predicts nearly as well as an ample one, and the best trial on the way."""

    def at(rank: int) -> _FoldFits:
        return smooth.refitted(
            lambda fit: fit.at_rank(rank), lambda: progress(f"finding the rank, trying {rank}")
        )

    ranks, whole = range(smooth.fits[0].directions.shape[1] - 1), smooth.error_when_cut(None)
    ample = bisect_left(ranks, True, key=lambda rank: smooth.error_when_cut(rank) <= _RANK_SLACK * whole)
    best = at(min(ample + 1, len(ranks)))
    low, high = 0, min(ample + 1, len(ranks))
    while low < high:
        trial = at(middle := (low + high) // 2)
        low, high = (low, middle) if trial.error <= _RANK_SLACK * best.error else (middle + 1, high)
        best = min(best, trial, key=lambda trial: trial.error)
    return high, best
