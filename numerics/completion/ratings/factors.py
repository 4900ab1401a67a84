"""Fit thin factors to ratings under the weighted nuclear norm, by alternating ridge regressions.

With standardized ratings y, factors P and Q, and offsets a and b, the objective is

    Σ_seen (y_ui − a_u − b_i − P_u·Q_i)² + β_u aᵀK_u a + β_i bᵀK_i b + 2λ σ₀ Σ_j (σ_j/σ₀)^q / q,

where q = 1 − p and σ are the singular values of K_u^½ PQᵀ K_i^½. K = I − X(XᵀX + ρI)⁻¹Xᵀ spares what the
pattern features X predict, and is I at ρ = ∞. Once the factors are balanced, the last term is majorized by
a ridge of λ(σ_j/σ₀)^−p on component j: SPWNN's weights. So a sweep without momentum lowers the objective.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from sklearn.utils.extmath import randomized_svd

from rankproof.numerics.completion.ratings.biases import Biases, fit_biases
from rankproof.numerics.completion.ratings.data import Codes
from rankproof.numerics.completion.ratings.pattern import PatternFeatures, find_patterns
from rankproof.numerics.completion.ratings.rows import RowRegressions, Table
from rankproof.numerics.rmse import rmse
from rankproof.numerics.spwnn.spectrum import Spwnn

Tables = tuple[Table, Table]  # the users' and the items' factors, each with its offsets as a last column

_MOMENTUM = 0.7
_NEGLIGIBLE = 1e-3  # a singular value of the standardized matrix that no prediction would miss
_LEAST_RIDGE = 1e-4  # a smaller one leaves a row's regression singular in single precision
_PAIRS_AT_ONCE = 50_000


@dataclass(frozen=True)
class Settings:
    """λ, p, ρ and σ₀ of the objective. The weights leave the ridge of a component with σ = σ₀ as it is."""

    ridge: float
    p: float = 0.0
    pattern_ridge: float = np.inf
    pivot: float = 1.0


@dataclass(frozen=True)
class FactorFit:
    """Balanced factors, their singular values, and the objective after each sweep."""

    tables: Tables
    sigma: NDArray[np.float64]
    objectives: list[float]
    converged: bool


@dataclass(frozen=True)
class Predictor:
    """All that predictions need. `scale` turns standardized ratings back, and `bounds` clips them."""

    biases: Biases
    tables: Tables
    scale: float
    bounds: tuple[float, float]

    def predict(self, users: Codes, items: Codes) -> NDArray[np.float64]:
        """Predictions for pairs of codes. A pair with the code −1, for unseen, gets the plain bias model."""
        predictions = self.biases.predict(users, items)
        known = np.flatnonzero((users >= 0) & (items >= 0))
        for rows in np.split(known, range(_PAIRS_AT_ONCE, len(known), _PAIRS_AT_ONCE)):
            left, right = self.tables[0][users[rows]], self.tables[1][items[rows]]
            products = np.einsum("nk,nk->n", left[:, :-1], right[:, :-1], dtype=np.float64)
            predictions[rows] = self.biases.mean + self.scale * (products + left[:, -1] + right[:, -1])
        return np.clip(predictions, *self.bounds)


class RatingProblem:
    """Ratings without repeated pairs, prepared once for fits under many settings."""

    def __init__(
        self,
        users: Codes,
        items: Codes,
        values: NDArray[np.float64],
        shape: tuple[int, int],
        *,
        max_rank: int,
        seed: int,
    ) -> None:
        self.biases = fit_biases(users, items, values, shape)
        residuals = values - self.biases.predict(users, items)
        self.bounds = float(values.min()), float(values.max())
        # The floor keeps the standardized ratings within single precision when biases explain them exactly.
        self.scale = max(rmse(residuals, residuals.mean()), 0.01 * rmse(values, self.biases.mean)) or 1.0
        # Beside factors, the offsets have less to explain than in the plain bias model.
        self.offset_ridges = [max(2 * ridge, _LEAST_RIDGE) for ridge in self.biases.ridges]
        self._seed = seed

        def standardized(entries: NDArray[np.float64]) -> csr_array:
            return csr_array(((entries / self.scale).astype(np.float32), (users, items)), shape=shape)

        rank = min(max_rank, *shape)
        left, sigma, right = randomized_svd(standardized(residuals), rank, n_iter=2, random_state=seed)
        self._spectral_start = left * np.sqrt(sigma), right.T * np.sqrt(sigma)
        self._matrix = standardized(values - self.biases.mean)
        self.sides = RowRegressions(self._matrix), RowRegressions(self._matrix.T.tocsr())

    @property
    def noise_edge(self) -> float:
        """The largest singular value that unit noise on as many entries, evenly spread, would have."""
        return float(sum(np.sqrt(side.counts[side.counts > 0].mean()) for side in self.sides))

    @cached_property
    def patterns(self) -> tuple[PatternFeatures, PatternFeatures]:
        return find_patterns(self._matrix, self._seed)

    def predictor(self, tables: Tables) -> Predictor:
        return Predictor(self.biases, tables, self.scale, self.bounds)

    def fit(self, settings: Settings, start: Tables | None = None, *, max_iter: int, tol: float) -> FactorFit:
        """Sweep until the objective twice in a row falls by less than `tol` of itself.

        Each sweep starts from an extrapolated point. One that raises the objective is taken back, and the
        next goes without momentum.
        """
        tables = self._fill_rank(start)
        sigma, changes, _ = self._balance(tables, settings)
        tables = previous = _change_basis(tables, changes)
        objectives: list[float] = []
        for _ in range(max_iter):
            ahead = tuple(now + _MOMENTUM * (now - then) for now, then in zip(tables, previous, strict=True))
            swept, squared_error = self._sweep((ahead[0], ahead[1]), sigma, settings)
            new_sigma, changes, penalty = self._balance(swept, settings)
            if previous is not tables and squared_error + penalty > objectives[-1]:
                previous = tables
                continue
            previous = _change_basis(tables, changes)
            tables, sigma = _change_basis(swept, changes), new_sigma
            objectives.append(squared_error + penalty)
            if len(objectives) == 1:  # the first step mends the start, and is no direction to go on in
                previous = tables
            if len(objectives) >= 3 and objectives[-3] - objectives[-1] <= 2 * tol * max(objectives[-1], 1):
                return FactorFit(tables, sigma, objectives, converged=True)
        return FactorFit(tables, sigma, objectives, converged=False)

    def _fill_rank(self, start: Tables | None) -> Tables:
        """Put the residuals' singular vectors in the place of components that the start lacks."""
        if start is None:
            offsets = self.biases.user, self.biases.item
            user, item = ((offset / self.scale).astype(np.float32)[:, None] for offset in offsets)
            start = user, item
        user, item = (
            np.hstack([table[:, :-1], spare[:, table.shape[1] - 1 :], table[:, -1:]])
            for table, spare in zip(start, self._spectral_start, strict=True)
        )
        return user, item

    def _priors(self, side: int, table: Table, settings: Settings) -> Table:
        if settings.pattern_ridge == np.inf:
            return np.zeros_like(table)
        return self.patterns[side].explain(table, settings.pattern_ridge)

    def _sweep(self, tables: Tables, sigma: NDArray[np.float64], settings: Settings) -> tuple[Tables, float]:
        """Regress the users on the items, and then the items on the users."""
        weights = Spwnn(settings.p, frozen=True, normalized=False).slopes(sigma / settings.pivot)
        updated = list(tables)
        for side in (0, 1):
            other = updated[1 - side]
            features = np.hstack([other[:, :-1], np.ones_like(other[:, -1:])])
            ridges = np.append(settings.ridge * weights, self.offset_ridges[side]).astype(np.float32)
            priors = self._priors(side, updated[side], settings)
            updated[side], squared_error = self.sides[side].solve(features, other[:, -1], priors, ridges)
        return (updated[0], updated[1]), squared_error

    def _balance(self, tables: Tables, settings: Settings) -> tuple[NDArray[np.float64], Tables, float]:
        """σ, the changes of basis that keep PQᵀ and make PᵀK_u P = QᵀK_i Q = diag(σ), and the penalty."""
        roots, penalty = [], 0.0
        for side, table in enumerate(tables):
            gram = table.T.astype(np.float64) @ (table - self._priors(side, table, settings))
            values, vectors = np.linalg.eigh(gram[:-1, :-1])
            roots.append(vectors * np.sqrt(np.maximum(values, 0)))
            penalty += self.offset_ridges[side] * gram[-1, -1]
        left, sigma, right = np.linalg.svd(roots[0].T @ roots[1])
        spectral = Spwnn(settings.p, normalized=False).value(sigma / settings.pivot) / (1 - settings.p)
        penalty += 2 * settings.ridge * settings.pivot * spectral
        kept = sigma > _NEGLIGIBLE
        sigma = sigma[kept]
        changes = roots[1] @ right[kept].T / np.sqrt(sigma), roots[0] @ left[:, kept] / np.sqrt(sigma)
        return sigma, (changes[0].astype(np.float32), changes[1].astype(np.float32)), float(penalty)


def _change_basis(tables: Tables, changes: Tables) -> Tables:
    user, item = (
        np.hstack([table[:, :-1] @ change, table[:, -1:]])
        for table, change in zip(tables, changes, strict=True)
    )
    return user, item
