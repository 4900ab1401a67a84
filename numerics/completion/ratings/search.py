"""Choose the settings on validation ratings, and measure what each part of the model contributes there."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rankproof.numerics.completion.ratings.data import Codes
from rankproof.numerics.completion.ratings.factors import FactorFit, RatingProblem, Settings
from rankproof.numerics.rmse import rmse

# One grid serves all data. Ridges are multiples of the problem's noise edge, so they follow its size.
RIDGES = (1 / 256, 1 / 64, 1 / 16, 1 / 8, 0.25, 0.35, 0.5, 0.63, 0.8, 1.0, 1.25, 1.6, 2.0, 2.5, 3.2, 4.0, 8.0)
POWERS = (0.0, 0.15, 0.3, 0.5, 0.7)
PATTERN_RIDGES = (np.inf, 64.0, 16.0, 8.0, 4.0, 2.0, 0.5)
SAMPLE_SIZE = 1_000_000

Point = tuple[int, ...]  # an index into each of the three axes
_AXES = (RIDGES, POWERS, PATTERN_RIDGES)
_RIDGE, _POWER, _PATTERN = range(3)
_LEAST_GAIN = 1e-4  # relative; smaller differences come from where a fit stopped
_SLACK = 3  # the search's fits stop at this multiple of the final fit's tolerance
_LEAST_VALIDATION = 10
_MOST_VALIDATION = 200_000


class CodedRatings(NamedTuple):
    """Ratings by their users' and items' codes, without repeated pairs."""

    users: Codes
    items: Codes
    values: NDArray[np.float64]
    shape: tuple[int, int]


@dataclass(frozen=True)
class SearchOptions:
    """`RatingCompleter`'s parameters, with its seed drawn and a function to tell of progress."""

    max_rank: int
    spectral_weights: bool
    pattern: bool
    validation_fraction: float
    max_iter: int
    tol: float
    seed: int
    report: Callable[[str], None]


@dataclass(frozen=True)
class GridPoint:
    """A point of the grid, with its settings, its fit and its validation RMSE."""

    point: Point
    settings: Settings
    fit: FactorFit
    error: float


def choose_settings(data: CodedRatings, options: SearchOptions) -> tuple[GridPoint | None, dict[str, float]]:
    """The best trial and each model's validation RMSE; none if the ratings are too few to validate on.

    On large data the models are compared on a sample, and only the winner is tuned again on everything.
    """
    if options.validation_fraction * len(data.values) < _LEAST_VALIDATION:
        return None, {}
    sample = _sample(data, options.seed) if len(data.values) > 2 * SAMPLE_SIZE else data
    search = GridWalk(sample, options, "choosing settings" + ("" if sample is data else " on a sample"))
    trials = search.compare()
    errors = search.baselines() | {name: trial.error for name, trial in trials.items()}
    best = min(trials.values(), key=lambda trial: trial.error)
    if sample is not data:
        growth = np.sqrt(np.prod(data.shape, dtype=float) / np.prod(sample.shape, dtype=float))  # that of σ
        search = GridWalk(data, options, "tuning them on all ratings")
        best = search.retune(best.point, float(growth * best.settings.pivot))
    return best, errors


def _sample(data: CodedRatings, seed: int) -> CodedRatings:
    """All ratings of random users, or of random items if those are more, up to just past the sample size."""
    side = int(np.argmax(data.shape))
    codes = (data.users, data.items)[side]
    order = np.random.default_rng(seed).permutation(data.shape[side])
    enough = np.searchsorted(np.cumsum(np.bincount(codes, minlength=len(order))[order]), SAMPLE_SIZE) + 1
    rows = np.isin(codes, order[:enough])
    (user_codes, users), (item_codes, items) = (
        np.unique(column[rows], return_inverse=True) for column in (data.users, data.items)
    )
    return CodedRatings(users, items, data.values[rows], (len(user_codes), len(item_codes)))


class GridWalk:
    """A walk over the grid, one axis at a time, each fit starting from the best one so far."""

    def __init__(self, data: CodedRatings, options: SearchOptions, stage: str) -> None:
        self._options = options
        self._stage = stage
        self._visited: set[Point] = set()
        options.report(f"{self._stage}, preparing")
        users, items, values, shape = data
        size = min(max(int(options.validation_fraction * len(values)), 1), _MOST_VALIDATION)
        held = np.zeros(len(values), dtype=bool)
        held[np.random.default_rng(options.seed).choice(len(values), size, replace=False)] = True
        self._problem = RatingProblem(
            users[~held], items[~held], values[~held], shape, max_rank=options.max_rank, seed=options.seed
        )
        # An id that occurs in the validation part alone is unseen, as it would be in use.
        self._users, self._items = (
            np.where(side.counts[codes[held]] > 0, codes[held], -1)
            for side, codes in zip(self._problem.sides, (users, items), strict=True)
        )
        self._values = values[held]

    def baselines(self) -> dict[str, float]:
        """The validation RMSE of the mean and of the plain bias model."""
        biases = self._problem.biases
        predictions = np.clip(biases.predict(self._users, self._items), *self._problem.bounds)
        return {"mean": rmse(biases.mean, self._values), "biases": rmse(predictions, self._values)}

    def compare(self) -> dict[str, GridPoint]:
        """Tune the nuclear norm alone, then with each addition, and then with both."""
        spectral_weights, pattern = self._options.spectral_weights, self._options.pattern
        first = self._try((RIDGES.index(1.0), 0, 0), None)
        best = {"nuclear norm": self._descend(first, [_RIDGE])}
        if spectral_weights:
            best["spectral weights"] = self._add(best["nuclear norm"], _POWER, 1)
        if pattern:
            best["pattern"] = self._add(best["nuclear norm"], _PATTERN, len(PATTERN_RIDGES) // 2)
        if spectral_weights and pattern:
            best["both"] = self._add(best["pattern"], _POWER, 1)
        return best

    def retune(self, point: Point, pivot: float) -> GridPoint:
        """Tune the ridges of a model that was chosen on other data."""
        axes = [_RIDGE, _PATTERN] if point[_PATTERN] else [_RIDGE]
        return self._descend(self._try(point, None, pivot), axes)

    def _add(self, base: GridPoint, axis: int, index: int) -> GridPoint:
        """Switch a part of the model on, and tune it together with the ridge."""
        return self._descend(self._try(_moved(base.point, axis, index), base), [_RIDGE, axis])

    def _descend(self, best: GridPoint, axes: list[int]) -> GridPoint:
        """Move along the axes until no neighbour is better."""
        before = None
        while best is not before:
            before = best
            for axis, step in product(axes, (1, -1)):
                while (near := self._neighbour(best.point, axis, step)) is not None:
                    trial = self._try(near, best)
                    if trial.error >= best.error * (1 - _LEAST_GAIN):
                        break
                    best = trial
        return best

    def _neighbour(self, point: Point, axis: int, step: int) -> Point | None:
        near = _moved(point, axis, point[axis] + step)
        lowest = 0 if axis == _RIDGE else 1  # index 0 would switch the part off again
        return near if lowest <= near[axis] < len(_AXES[axis]) and near not in self._visited else None

    def _try(self, point: Point, base: GridPoint | None, pivot: float | None = None) -> GridPoint:
        self._visited.add(point)
        self._options.report(f"{self._stage}, trial {len(self._visited)}")
        ridge, p, pattern_ridge = (axis[index] for axis, index in zip(_AXES, point, strict=True))
        settings = Settings(ridge * self._problem.noise_edge, p, pattern_ridge, pivot or _pivot(base))
        start = base.fit.tables if base else None
        fit = self._problem.fit(
            settings, start, max_iter=self._options.max_iter, tol=_SLACK * self._options.tol
        )
        predictions = self._problem.predictor(fit.tables).predict(self._users, self._items)
        return GridPoint(point, settings, fit, rmse(predictions, self._values))


def _moved(point: Point, axis: int, index: int) -> Point:
    return (*point[:axis], index, *point[axis + 1 :])


def _pivot(base: GridPoint | None) -> float:
    """Σσ²/Σσ of the last fit without weights, so that switching them on hardly moves the best ridge."""
    if base is None or not base.fit.sigma.size:
        return 1.0
    if base.settings.p > 0:
        return base.settings.pivot
    return float(base.fit.sigma @ base.fit.sigma / base.fit.sigma.sum())
