"""Choose the settings on validation ratings, and measure what each part of the model contributes there."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import product

import numpy as np
from numpy.typing import NDArray

from rankproof.numerics.completion.rating_data import Codes
from rankproof.numerics.completion.rating_factors import Fit, RatingProblem, Settings

# One grid serves all data. Ridges are multiples of the problem's noise edge, so they follow its size.
RIDGES = (1 / 256, 1 / 64, 1 / 16, 1 / 8, 0.25, 0.35, 0.5, 0.63, 0.8, 1.0, 1.25, 1.6, 2.0, 2.5, 3.2, 4.0, 8.0)
POWERS = (0.0, 0.15, 0.3, 0.5, 0.7)
PATTERN_RIDGES = (np.inf, 64.0, 16.0, 8.0, 4.0, 2.0, 0.5)

Point = tuple[int, ...]  # an index into each of the three axes
_AXES = (RIDGES, POWERS, PATTERN_RIDGES)
_RIDGE, _POWER, _PATTERN = range(3)
_LEAST_GAIN = 1e-4  # relative; smaller differences come from where a fit stopped


@dataclass(frozen=True)
class Trial:
    """A point of the grid, with its settings, its fit and its validation RMSE."""

    point: Point
    settings: Settings
    fit: Fit
    error: float


def rmse(predictions: NDArray[np.floating] | float, values: NDArray[np.floating]) -> float:
    return float(np.sqrt(np.mean((predictions - values) ** 2)))


class Search:
    """A walk over the grid, one axis at a time, each fit starting from the best one so far."""

    def __init__(
        self,
        problem: RatingProblem,
        validation: tuple[Codes, Codes, NDArray[np.float64]],
        *,
        max_iter: int,
        tol: float,
        report: Callable[[str], None],
    ) -> None:
        self._problem, self._max_iter, self._tol, self._report = problem, max_iter, tol, report
        users, items, self._values = validation
        # An id that occurs in the validation part alone is unseen, as it would be in use.
        self._users = np.where(problem.sides[0].counts[users] > 0, users, -1)
        self._items = np.where(problem.sides[1].counts[items] > 0, items, -1)
        self._visited: set[Point] = set()

    def baselines(self) -> dict[str, float]:
        """The validation RMSE of the mean and of the plain bias model."""
        biases = self._problem.biases
        predictions = np.clip(biases.predict(self._users, self._items), *self._problem.bounds)
        return {"mean": rmse(biases.mean, self._values), "biases": rmse(predictions, self._values)}

    def compare(self, *, spectral_weights: bool, pattern: bool) -> dict[str, Trial]:
        """Tune the nuclear norm alone, then with each addition, and then with both."""
        first = self._try((RIDGES.index(1.0), 0, 0), None)
        best = {"nuclear norm": self._descend(first, [_RIDGE])}
        if spectral_weights:
            best["spectral weights"] = self._add(best["nuclear norm"], _POWER, 1)
        if pattern:
            best["pattern"] = self._add(best["nuclear norm"], _PATTERN, len(PATTERN_RIDGES) // 2)
        if spectral_weights and pattern:
            best["both"] = self._add(best["pattern"], _POWER, 1)
        return best

    def _add(self, base: Trial, axis: int, index: int) -> Trial:
        """Switch a part of the model on, and tune it together with the ridge."""
        return self._descend(self._try(_moved(base.point, axis, index), base), [_RIDGE, axis])

    def _descend(self, best: Trial, axes: list[int]) -> Trial:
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

    def _try(self, point: Point, base: Trial | None) -> Trial:
        self._visited.add(point)
        self._report(f"choosing settings, trial {len(self._visited)}")
        ridge, p, pattern_ridge = (axis[index] for axis, index in zip(_AXES, point, strict=True))
        settings = Settings(ridge * self._problem.noise_edge, p, pattern_ridge, _pivot(base))
        start = base.fit.tables if base else None
        fit = self._problem.fit(settings, start, max_iter=self._max_iter, tol=self._tol)
        predictions = self._problem.predictor(fit.tables).predict(self._users, self._items)
        return Trial(point, settings, fit, rmse(predictions, self._values))


def _moved(point: Point, axis: int, index: int) -> Point:
    return (*point[:axis], index, *point[axis + 1 :])


def _pivot(base: Trial | None) -> float:
    """Σσ²/Σσ of the last fit without weights, so that switching them on hardly moves the best ridge."""
    if base is None or not base.fit.sigma.size:
        return 1.0
    if base.settings.p > 0:
        return base.settings.pivot
    return float(base.fit.sigma @ base.fit.sigma / base.fit.sigma.sum())
