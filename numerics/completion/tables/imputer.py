"""A scikit-learn transformer that fills the gaps of a table, with no rank and no μ to choose."""

import warnings
from collections.abc import Callable
from functools import partial
from numbers import Integral, Real
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, OneToOneFeatureMixin, TransformerMixin
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils import Tags, check_random_state
from sklearn.utils.validation import check_is_fitted, validate_data

from rankproof.numerics.completion.tables.determined import linked_groups, unpredicted_columns
from rankproof.numerics.completion.tables.exact import fit_exact
from rankproof.numerics.completion.tables.fills import NO_BETTER, find_doubts
from rankproof.numerics.completion.tables.input import Labels, check_size, with_numeric_columns
from rankproof.numerics.completion.tables.noisy import fit_noisy
from rankproof.numerics.completion.tables.rows import Model
from rankproof.numerics.completion.tables.smoothed import PenaltyAt
from rankproof.numerics.spwnn.named import FAMILIES
from rankproof.numerics.spwnn.pacing import Array
from rankproof.numerics.spwnn.solution import Mask

PENALTIES = tuple(FAMILIES)


class UndeterminedWarning(UserWarning):
    """The seen entries are too few, or too unlike the missing ones, to determine some of the fills."""


class LowRankImputer(OneToOneFeatureMixin, TransformerMixin, BaseEstimator):
    """Fill the NaNs of a table from its low-rank structure. Seen values come back unchanged.

    Held-out entries decide whether the table has exactly low rank, which is then recovered to rounding, or is
    noisy, in which case they choose how much to smooth. Columns may be on any scales.

    Args:
        penalty: "spwnn", or one of the paper's Table 1: "nuclear", "schatten", "weighted" or "ratio".
        p: The exponent of "spwnn" (0.9 by default) or "schatten" (0.5), between 0 and 1.
        max_iter: The most steps that a fit may take.
        random_state: Chooses the held-out entries.
        progress: Called with a few words on what the fit is doing, after each step.

    Attributes:
        exact_: Whether the table has exactly low rank, up to the rounding of its entries.
        rank_: That rank; or for a noisy table, the fewest components beside the column means that predict
            held-out entries within 1% as well as all.
        holdout_error_: The RMSE on held-out entries in standard deviations of their columns, so that column
            means score about 1. NaN if no entry could be held out.
        undetermined_rows_: Positions of the rows that `fit` warned of.
        undetermined_columns_: The same for columns.
        converged_: False if `max_iter` cut the fit short.
        n_iter_: The steps of the final fit.

    >>> table = [[1, 10, 100], [2, 20, np.nan], [3, 30, 300], [np.nan, 40, 400]]
    >>> imputer = LowRankImputer()
    >>> imputer.fit_transform(table).round(6).tolist()
    [[1.0, 10.0, 100.0], [2.0, 20.0, 200.0], [3.0, 30.0, 300.0], [4.0, 40.0, 400.0]]
    >>> imputer.exact_, imputer.rank_
    (True, 1)
    """

    exact_: bool
    rank_: int
    holdout_error_: float
    undetermined_rows_: np.ndarray
    undetermined_columns_: np.ndarray
    converged_: bool
    n_iter_: int
    _columns: np.ndarray  # those with a seen entry, which the model covers
    _model: Model
    _bounds: tuple[Array | float, Array | float]

    def __init__(
        self,
        penalty: str = "spwnn",
        *,
        p: float | None = None,
        max_iter: int = 300,
        random_state: int | np.random.RandomState | None = 0,
        progress: Callable[[str], None] | None = None,
    ) -> None:
        self.penalty = penalty
        self.p = p
        self.max_iter = max_iter
        self.random_state = random_state
        self.progress = progress

    def fit(self, X: ArrayLike, y: object = None) -> Self:
        """Learn from a table with NaN for each missing entry. `y` is ignored."""
        table, _ = self._fit(X)
        self._warn(Labels(X), table)
        return self

    def fit_transform(self, X: ArrayLike, y: object = None) -> Array:
        """Learn from a table and return it filled."""
        table, _ = self._fit(X)
        self._warn(Labels(X), table)
        filled = self._fill(table)
        self._warn_no_guide(Labels(X), table, filled)
        return filled

    def fit_determined(self, X: ArrayLike, anyway: Mask) -> tuple[Array, Mask, Mask]:
        """As `fit_transform`, but a gap that the seen entries do not determine stays NaN.

        Also returns the gaps that stay for want of entries, and those that stay because nothing predicts
        their column. The columns that `anyway` marks are filled whole.
        """
        table, free = self._fit(X)
        gaps, seen = np.isnan(table) & ~anyway, ~np.isnan(table[:, self._columns])
        free |= self._too_few(seen, axis=1)[:, None]
        free[:, self._columns] |= self._too_few(seen[seen.any(axis=1)], axis=0)
        unpredicted = np.zeros(table.shape[1], dtype=bool)
        if not self.exact_:
            unpredicted[self._columns] = unpredicted_columns(table[:, self._columns], self._model)
        filled = self._fill(table)
        self._warn_no_guide(Labels(X), np.where(gaps & (free | unpredicted), filled, table), filled)
        filled[gaps & (free | unpredicted)] = np.nan
        return filled, gaps & free & ~unpredicted, gaps & unpredicted

    def transform(self, X: ArrayLike) -> Array:
        """Fill each row from its own seen entries and the fitted model."""
        check_is_fitted(self)
        table = self._validate(X, reset=False)
        poor_rows = self._too_few(~np.isnan(table[:, self._columns]), axis=1)
        self._warn_too_few(Labels(X), "row", np.flatnonzero(poor_rows))
        return self._fill(table)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        return tags

    def _fit(self, X: Any) -> tuple[Array, Mask]:
        """The table as numbers, and the entries that the seen ones leave free to move."""
        penalty_at, exponent = self._penalty()
        if not isinstance(self.max_iter, Integral) or self.max_iter < 1:
            raise ValueError(f"max_iter={self.max_iter!r} must be a whole number, 1 or more")
        table = self._validate(X, reset=True)
        seen = ~np.isnan(table)
        if not seen.any():
            raise ValueError("the table has no seen entry: all are missing")
        rows, self._columns = np.flatnonzero(seen.any(axis=1)), np.flatnonzero(seen.any(axis=0))
        core = table[np.ix_(rows, self._columns)].astype(float, copy=False)
        shared: dict[str, Any] = {
            "max_steps": self.max_iter,
            "rng": np.random.default_rng(check_random_state(self.random_state).randint(2**31 - 1)),
            "progress": self.progress or (lambda _: None),
        }
        exact = fit_exact(core, p=exponent, **shared)
        self._model = exact.model or fit_noisy(core, penalty_at, **shared)
        self._bounds = (-np.inf, np.inf) if exact.model else _evident_bounds(core)
        self.exact_ = exact.model is not None
        self.rank_, self.holdout_error_ = self._model.rank, self._model.error
        self.n_iter_, self.converged_ = self._model.steps, self._model.converged and not exact.cut_short

        self._find_undetermined(seen[:, self._columns], rows, exact.undetermined)
        if not self.converged_:
            message = f"The fit did not converge in max_iter={self.max_iter} steps: raise max_iter"
            warnings.warn(message, ConvergenceWarning, stacklevel=3)
        free = np.ones(table.shape, dtype=bool)
        if exact.undetermined is None:
            free[np.ix_(rows, self._columns)] = np.not_equal.outer(*linked_groups(~np.isnan(core)))
        else:
            free[np.ix_(rows, self._columns)] = exact.undetermined
        return table, free

    def _find_undetermined(self, seen: Mask, rows: np.ndarray, free: Mask | None) -> None:
        """Count each line's entries. An exact fit also knows which entries of `rows` are `free` to move."""
        poor_rows, poor_columns = self._too_few(seen, axis=1), self._too_few(seen[rows], axis=0)
        if free is None:
            groups = linked_groups(seen)[1]
            poor_columns |= groups != np.bincount(groups).argmax()
        else:
            free = free & ~poor_rows[rows, None] & ~poor_columns
            if free.any(axis=0).sum() < free.any(axis=1).sum():  # name the fewer lines
                poor_columns |= free.any(axis=0)
            else:
                poor_rows[rows] |= free.any(axis=1)
        self.undetermined_rows_ = np.flatnonzero(poor_rows)
        self.undetermined_columns_ = np.setdiff1d(
            np.arange(self.n_features_in_), self._columns[~poor_columns]
        )

    def _penalty(self) -> tuple[PenaltyAt, float]:
        """The penalty for a noisy table, and the exponent of its weights σ^−p for an exact one."""
        if self.penalty not in PENALTIES:
            raise ValueError(f"penalty={self.penalty!r} is not one of {', '.join(PENALTIES)}")
        if self.p is not None and not (isinstance(self.p, Real) and 0 < self.p < 1):
            raise ValueError(f"p={self.p!r} must lie between 0 and 1, or be None for the penalty's default")
        family = FAMILIES[self.penalty]
        p = self.p or family.p
        return partial(family.standardized, p), family.exponent(p)

    def _validate(self, X: Any, *, reset: bool) -> Array:
        check_size(getattr(X, "shape", ()))
        table = validate_data(
            self,
            with_numeric_columns(X),
            reset=reset,
            dtype=[np.float64, np.float32],
            ensure_all_finite=False,
        )
        check_size(table.shape)
        Labels(X).check_finite(table)
        return table

    def _fill(self, table: Array) -> Array:
        estimate = np.zeros(table.shape, dtype=table.dtype)
        estimate[:, self._columns] = np.clip(self._model.estimate(table[:, self._columns]), *self._bounds)
        return np.where(np.isnan(table), estimate, table)

    def _too_few(self, seen: Mask, axis: int) -> Mask:
        """Which lines have gaps, and fewer seen entries than the rank.

        A noisy table's rank can be near its width, so there more than half of the line must be missing too.
        """
        length = seen.shape[axis]
        return seen.sum(axis=axis) < min(max(self.rank_, 1), length if self.exact_ else length / 2)

    def _warn(self, labels: Labels, table: Array) -> None:
        if len(empty := np.setdiff1d(self.undetermined_columns_, self._columns)):
            _doubt(f"Nothing is seen in {labels.name('column', empty)}: filled with 0")
        self._warn_too_few(labels, "column", np.intersect1d(self.undetermined_columns_, self._columns))
        self._warn_too_few(labels, "row", self.undetermined_rows_)
        if np.isnan(table[:, self._columns]).any() and self.holdout_error_ > NO_BETTER:
            _doubt(
                "Held-out entries are predicted no better than by column means: "
                "too few entries are seen, or the columns are unrelated"
            )

    def _warn_no_guide(self, labels: Labels, table: Array, filled: Array) -> None:
        if self.exact_:
            return
        core = np.ix_(~np.isnan(table).all(axis=1), self._columns)
        doubts = find_doubts(table[core], filled[core], self._model.column_errors, self.holdout_error_)
        for reason, columns in doubts.items():
            where = labels.name("column", self._columns[columns])
            _doubt(f"The held-out error is no guide to {where}: {reason}")

    def _warn_too_few(self, labels: Labels, axis: str, positions: np.ndarray) -> None:
        if len(positions):
            where = labels.name(axis, positions)
            _doubt(
                f"Too few entries are seen to determine {where} at rank {self.rank_}: the fills are guesses"
            )


def _doubt(message: str) -> None:
    warnings.warn(message, UndeterminedWarning, stacklevel=2)


def _evident_bounds(table: Array) -> tuple[Array, Array]:
    """Bounds that the columns show: an extreme that many entries share, or else zero if none crosses it.

    A table of whole or half points up to 10 is on one scale, whose ends are bounds too.
    """
    many = np.maximum(np.count_nonzero(~np.isnan(table), axis=0) / 20, 3)
    low, high = np.nanmin(table, axis=0), np.nanmax(table, axis=0)
    floor = np.where(
        ((table == low).sum(axis=0) >= many) | (low == high), low, np.where(low >= 0, 0, -np.inf)
    )
    ceiling = np.where(((table == high).sum(axis=0) >= many) | (low == high), high, np.inf)
    if low.min() >= 0 and high.max() <= 10 and not (table % 0.5 > 0).any():
        return np.maximum(floor, low.min()), np.minimum(ceiling, high.max())
    return floor, ceiling
