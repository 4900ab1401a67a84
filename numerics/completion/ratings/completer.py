"""`RatingCompleter`: predict ratings for pairs of user and item ids."""

import warnings
from collections.abc import Callable
from numbers import Integral, Real
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import issparse
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils import check_random_state, check_scalar
from sklearn.utils.validation import check_is_fitted, column_or_1d

from rankproof.numerics.completion.ratings.data import Codes, encode_ids, keep_last, require_within_limits
from rankproof.numerics.completion.ratings.factors import RatingProblem, Settings
from rankproof.numerics.completion.ratings.search import CodedRatings, SearchOptions, choose_settings
from rankproof.numerics.completion.ratings.spelling import merge_alike, positions

_LARGEST_RATING = 1e100


class RatingCompleter(RegressorMixin, BaseEstimator):
    """Predict ratings by biases and a low-rank matrix, with no rank and no penalty strength to guess.

    `X` is n × 2: a user id and an item id, of any type. Ids are compared as text, so 196, 196.0 and "196" are
    one id. Of a repeated pair, the last rating counts. A pair with an unseen user or item gets the plain bias
    model. Predictions are clipped to the range of the training ratings. `factors.py` has the objective.

    >>> pairs = [("ann", "soup"), ("ann", "cake"), ("bob", "soup"), ("bob", "cake")]
    >>> model = RatingCompleter().fit(pairs, [1, 5, 2, 4])
    >>> model.count_fallbacks([("ann", "cake"), ("eve", "cake")])
    1

    Args:
        max_rank: A cap on the rank, which bounds time and memory. The penalty sets the rank below it.
        spectral_weights: Whether the search may use SPWNN's weights σ^−p.
        pattern: Whether it may use which items a user rated, and who rated an item.
        validation_fraction: The share of the ratings, up to 200,000, on which settings are chosen. The final
            fit uses all ratings. With fewer than 10 to validate on, the plain nuclear norm is used untuned.
        max_iter: The most sweeps over users and items in one fit.
        tol: A fit has converged when a sweep lowers the objective by less than this share of it.
        random_state: Seeds the validation part and the randomized decompositions.

    Attributes:
        user_ids_, item_ids_: The ids seen in training, as text.
        settings_: The chosen ridge λ, exponent p (0: no weights) and pattern ridge (inf: no pattern).
        rank_: The number of components kept.
        validation_rmse_: By model: "mean", "biases", "nuclear norm", and the nuclear norm with "spectral
            weights", with the "pattern" and with "both", each tuned. Empty if there was no validation.
            Past 2 million ratings, these are measured on a sample of 1 million.
        n_repeats_: The number of ratings that a later rating of the same pair replaced.
        converged_, n_iter_: Whether the final fit converged, and its number of accepted sweeps.
    """

    def __init__(
        self,
        *,
        max_rank: int = 32,
        spectral_weights: bool = True,
        pattern: bool = True,
        validation_fraction: float = 0.1,
        max_iter: int = 100,
        tol: float = 3e-4,
        random_state: int | np.random.RandomState | None = 0,
    ) -> None:
        self.max_rank = max_rank
        self.spectral_weights = spectral_weights
        self.pattern = pattern
        self.validation_fraction = validation_fraction
        self.max_iter = max_iter
        self.tol = tol
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike, progress: Callable[[str], None] | None = None) -> Self:
        """Choose the settings and fit all ratings. `progress` is told of each step, in words."""
        self._check_parameters()
        report = progress or (lambda step: None)
        user_column, item_column = _columns(X)
        require_within_limits(len(user_column))
        values = _ratings(y, len(user_column))
        users, user_ids = merge_alike(*encode_ids(user_column, "user"))
        items, item_ids = merge_alike(*encode_ids(item_column, "item"))
        require_within_limits(len(values), len(user_ids) + len(item_ids))
        rows = keep_last(users, items)
        data = CodedRatings(users[rows], items[rows], values[rows], (len(user_ids), len(item_ids)))

        seed = int(check_random_state(self.random_state).randint(2**31))
        options = SearchOptions(
            self.max_rank,
            self.spectral_weights,
            self.pattern,
            self.validation_fraction,
            self.max_iter,
            self.tol,
            seed,
            report,
        )
        best, errors = choose_settings(data, options)
        report("fitting")
        problem = RatingProblem(*data, max_rank=self.max_rank, seed=seed)
        settings, start = (best.settings, best.fit.tables) if best else (Settings(problem.noise_edge), None)
        fit = problem.fit(settings, start, max_iter=self.max_iter, tol=self.tol)

        self.user_ids_, self.item_ids_, self.n_repeats_ = user_ids, item_ids, len(values) - len(rows)
        self.predictor_ = problem.predictor(fit.tables)
        self.settings_, self.validation_rmse_ = settings, errors
        self.rank_, self.converged_, self.n_iter_ = len(fit.sigma), fit.converged, len(fit.objectives)
        self.n_features_in_ = 2
        self.__dict__.pop("feature_names_in_", None)
        if isinstance(X, pd.DataFrame) and all(isinstance(name, str) for name in X.columns):
            self.feature_names_in_ = X.columns.to_numpy(dtype=object)
        if not fit.converged:
            message = f"the fit did not converge in max_iter={self.max_iter} sweeps: raise max_iter or tol"
            warnings.warn(message, ConvergenceWarning, stacklevel=2)
        return self

    def predict(self, X: ArrayLike) -> NDArray[np.float64]:
        """The predicted rating of each pair."""
        users, items = self._look_up(X)
        return self.predictor_.predict(users, items)

    def count_fallbacks(self, X: ArrayLike) -> int:
        """How many of these pairs have an unseen user or item, so that biases alone predict them."""
        users, items = self._look_up(X)
        return int(np.count_nonzero((users < 0) | (items < 0)))

    def predict_biases(self, X: ArrayLike) -> NDArray[np.float64]:
        """The plain bias model's predictions, as a baseline."""
        users, items = self._look_up(X)
        return np.clip(self.predictor_.biases.predict(users, items), *self.predictor_.bounds)

    @property
    def contributions_(self) -> dict[str, float]:
        """How far each addition, alone and together, lowers the validation RMSE of the nuclear norm."""
        errors = self.validation_rmse_
        additions = (name for name in ("spectral weights", "pattern", "both") if name in errors)
        return {name: errors["nuclear norm"] - errors[name] for name in additions}

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.categorical = tags.input_tags.string = True
        return tags

    def _check_parameters(self) -> None:
        check_scalar(self.max_rank, "max_rank", Integral, min_val=1)
        check_scalar(self.max_iter, "max_iter", Integral, min_val=1)
        check_scalar(self.tol, "tol", Real, min_val=0)
        if not 0 < self.validation_fraction <= 0.5:
            raise ValueError(f"validation_fraction={self.validation_fraction!r} must lie in (0, 0.5]")

    def _look_up(self, X: ArrayLike) -> tuple[Codes, Codes]:
        """The training codes of the pairs' ids, and −1 for an unseen one."""
        check_is_fitted(self, "predictor_")
        names = list(getattr(self, "feature_names_in_", []))
        if isinstance(X, pd.DataFrame) and list(X.columns) == names[::-1] != names:
            raise ValueError(f"the columns are {names[::-1]}, but the model was fitted on the order {names}")
        user_column, item_column = _columns(X)
        users, user_ids = encode_ids(user_column, "user")
        items, item_ids = encode_ids(item_column, "item")
        known_users, known_items = positions(self.user_ids_, user_ids), positions(self.item_ids_, item_ids)
        if len(users) and max(known_users.max(), known_items.max()) < 0:
            swapped = positions(self.item_ids_, user_ids), positions(self.user_ids_, item_ids)
            if ((swapped[0][users] >= 0) & (swapped[1][items] >= 0)).mean() > 0.5:
                raise ValueError("X has the items in its first column and the users in its second: swap them")
        return known_users[users], known_items[items]


def _columns(pairs: Any) -> tuple[Any, Any]:
    if issparse(pairs):
        raise ValueError("X is a sparse matrix: pass its entries, as fit(np.c_[coo.row, coo.col], coo.data)")
    if not isinstance(pairs, pd.DataFrame):
        # As objects, a list that mixes floats with long integers keeps every digit.
        pairs = np.asarray(pairs, dtype=None if isinstance(pairs, np.ndarray) else object)
        pairs = pairs.reshape(0, 2) if pairs.shape == (0,) else pairs
    if pairs.shape[1:] != (2,):
        raise ValueError(f"X must be n × 2, a user id and an item id in each row; its shape is {pairs.shape}")
    return (
        (pairs.iloc[:, 0], pairs.iloc[:, 1])
        if isinstance(pairs, pd.DataFrame)
        else (pairs[:, 0], pairs[:, 1])
    )


def _ratings(ratings: ArrayLike, n_pairs: int) -> NDArray[np.float64]:
    column = column_or_1d(ratings, warn=True)
    if len(column) != n_pairs:
        raise ValueError(
            f"there are {n_pairs} pairs and {len(column)} ratings: give one rating for each pair"
        )
    if not n_pairs:
        raise ValueError("there are no ratings to fit")
    if column.dtype.kind in "mM":
        raise ValueError(f"the ratings are {column.dtype}: convert them to real numbers")
    values = pd.to_numeric(pd.Series(column), errors="coerce").to_numpy(dtype=np.float64, na_value=np.nan)
    usable = np.abs(values) <= _LARGEST_RATING
    if not usable.all():
        row = int(usable.argmin())
        raise ValueError(
            f"rating {row} is {column[row]}: it must be a finite number within ±{_LARGEST_RATING}"
        )
    return values
