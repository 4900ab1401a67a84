"""Tell whether a table has exactly low rank, up to the rounding of its entries, and fit it by IRLS if so."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from rankproof.numerics.completion.tables.rows import Model, RowPenalty, column_moments
from rankproof.numerics.rmse import rmse
from rankproof.numerics.spwnn.gaps import undetermined_entries
from rankproof.numerics.spwnn.irls import solve_irls
from rankproof.numerics.spwnn.leading import leading_triplets
from rankproof.numerics.spwnn.pacing import Array
from rankproof.numerics.spwnn.solution import Mask, Solution, Status

_EXACT = 1e-3  # nine in ten held-out entries must come back within this many standard deviations
_FULL_PRECISION = 1e-13
_PATIENCE = 10  # steps without a better held-out error
_TRIAL_CELLS = 50_000
_SMALL_CELLS, _RETRIES = 2_500, 4
_RANK_TIMES_CELLS = 1_000_000_000  # bounds the cost of a step


@dataclass(frozen=True)
class ExactFit:
    """The model with the entries that it leaves undetermined, or no model if the table is not exact."""

    model: Model | None = None
    undetermined: Mask | None = None
    cut_short: bool = False


def fit_exact(
    table: Array, *, p: float, max_steps: int, rng: np.random.Generator, progress: Callable[[str], None]
) -> ExactFit:
    """Try IRLS with a few entries held out. If it recovers them, run it again on all the entries."""
    mean, deviation = column_moments(table)
    unit = np.hypot(mean, deviation)  # scaling keeps the rank, but centring could raise it
    unit[unit == 0] = 1.0
    scaled = table / unit
    solve = partial(solve_irls, p=p, max_steps=max_steps, max_rank=max(_RANK_TIMES_CELLS // table.size, 1))

    def run_trial(patience: int) -> _Recovery:
        trial = _Recovery(scaled, deviation / unit, patience, rng, progress)
        if len(trial.truth):
            trial.status = solve(trial.training, callback=trial.watch).status
        return trial

    def solve_whole(tolerance: float) -> Solution:
        return solve(
            scaled,
            tolerance=tolerance,
            callback=lambda _: progress("testing for exact low rank, on all entries"),
        )

    # In a small table the loss of a few entries can spoil the recovery, and more attempts cost little.
    trial, small, solution = run_trial(_PATIENCE), table.size <= _SMALL_CELLS, None
    if small or (trial.best <= _EXACT and trial.status == "converged"):
        solution = solve_whole(_FULL_PRECISION)
        for _ in range(_RETRIES if small and solution.converged else 0):
            if trial.best > np.sqrt(_FULL_PRECISION):
                trial = min(trial, run_trial(max_steps), key=lambda trial: trial.best)
    if trial.best > _EXACT:
        return ExactFit(cut_short=trial.status == "step-limit")
    if solution is None or not solution.converged:
        solution = solve_whole(max(2 * trial.noise, _FULL_PRECISION))
    if not solution.converged:
        return ExactFit(cut_short=solution.status == "step-limit")

    triplets = leading_triplets(solution.matrix, 0.0, solution.rank)
    top = triplets.above(triplets.sigma[solution.rank])
    centre = solution.matrix.mean(axis=0) * unit
    penalties = tuple(
        RowPenalty(centre, unit, top.right, (level / top.sigma) ** 2)
        for level in (1e-3 * top.sigma[-1], triplets.sigma[solution.rank])
    )
    model = Model(penalties, solution.rank, trial.error, solution.steps, converged=True)
    return ExactFit(model, undetermined_entries(~np.isnan(table), top))


class _Recovery:
    """A part of the table with a few entries held out, and the best that an iterate has done on them."""

    def __init__(
        self,
        table: Array,
        deviation: Array,
        patience: int,
        rng: np.random.Generator,
        progress: Callable[[str], None],
    ) -> None:
        # A long table shows its rank in a sample of its long side.
        most = max(4 * min(table.shape), _TRIAL_CELLS // min(table.shape))
        rows, columns = (np.sort(rng.permutation(side)[:most]) for side in table.shape)
        self.training = table[np.ix_(rows, columns)]
        self.held = _spare_entries(self.training, rng)
        self.truth, self.deviation = self.training[self.held], deviation[columns][self.held[1]]
        self.training[self.held] = np.nan
        self.best = self.error = self.noise = np.inf
        self.waited, self.patience, self.progress = 0, patience, progress
        self.status: Status = "stopped"

    def watch(self, iterate: Array) -> bool:
        """Score an iterate, and say whether to give up."""
        self.progress("testing for exact low rank")
        errors = np.abs(iterate[self.held] - self.truth)
        score = np.quantile(errors / self.deviation, 0.9)
        self.waited = 0 if score < 0.99 * self.best else self.waited + 1
        if score < self.best:
            self.best, self.noise = score, np.quantile(errors, 0.9)
            self.error = rmse(errors / self.deviation)
        return self.waited > self.patience


def _spare_entries(table: Array, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """Entries that are hard to guess, and whose loss is least likely to leave the completion undetermined.

    They are neither zero nor their column's median, lie in the better seen rows and columns, and come one to
    a line of the long side.
    """
    seen = ~np.isnan(table)
    in_rows, in_columns = seen.sum(axis=1), seen.sum(axis=0)
    median = np.nanmedian(np.where(in_columns > 0, table, 0.0), axis=0)
    spare = seen & (table != 0) & (table != median)
    spare &= in_columns >= np.median(in_columns[spare.any(axis=0)] if spare.any() else 0)
    spare &= in_rows[:, None] >= max(np.median(in_rows[spare.any(axis=1)] if spare.any() else 0), 2)
    rows, columns = np.nonzero(spare)
    drawn = rng.choice(len(rows), min(len(rows), 10_000), replace=False)
    lines = rows if seen.shape[0] >= seen.shape[1] else columns
    drawn = drawn[np.sort(np.unique(lines[drawn], return_index=True)[1])]
    drawn = drawn[: np.clip(seen.sum() // 50, 1, 200)]
    return rows[drawn], columns[drawn]
