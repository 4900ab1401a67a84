"""The solver against dense computations that share no code with it."""

import cvxpy as cp
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array

from rankproof.numerics.completion.ratings.biases import fit_biases
from rankproof.numerics.completion.ratings.data import keep_last
from rankproof.numerics.completion.ratings.factors import RatingProblem, Settings
from rankproof.numerics.completion.ratings.rows import RowRegressions
from rankproof.numerics.spwnn.penalties import spwnn_penalty


@pytest.fixture(scope="module")
def small():
    rng = np.random.default_rng(1)
    users, items = np.nonzero(rng.random((14, 11)) < 0.7)
    values = (rng.normal(size=(14, 2)) @ rng.normal(size=(2, 11)))[users, items] + rng.normal(size=len(users))
    problem = RatingProblem(users, items, values, (14, 11), max_rank=11, seed=0)
    return problem, users, items, (values - problem.biases.mean) / problem.scale


def metric_root(problem, side, pattern_ridge):
    features = problem.patterns[side].features.astype(float)
    values, vectors = np.linalg.eigh(np.eye(len(features)) + features @ features.T / pattern_ridge)
    return vectors * values**-0.5 @ vectors.T


@given(st.integers(0, 10_000), st.integers(1, 9))
def test_batched_regressions_match_least_squares_row_by_row(seed, unknowns):
    rng = np.random.default_rng(seed)
    mask = rng.random((12, 15)) < rng.random((12, 1)) ** 2
    values = rng.integers(0, 3, mask.shape).astype(np.float32)  # zeros are ratings too
    features, offsets, priors = (rng.normal(size=s).astype("f") for s in ((15, unknowns), 15, (12, unknowns)))
    ridges = rng.uniform(0.5, 3, unknowns).astype("f")
    matrix = csr_array((values[mask], np.nonzero(mask)), shape=mask.shape)

    solutions, squared_error = RowRegressions(matrix).solve(features, offsets, priors, ridges)

    for row, seen in enumerate(mask):
        design = np.vstack([features[seen], np.diag(np.sqrt(ridges))])
        targets = np.concatenate([(values[row] - offsets)[seen], np.sqrt(ridges) * priors[row]])
        np.testing.assert_allclose(solutions[row], np.linalg.lstsq(design, targets)[0], atol=1e-4)
    residuals = (values - offsets - solutions @ features.T)[mask]
    assert squared_error == pytest.approx(residuals @ residuals, rel=1e-3, abs=1e-6)


@pytest.mark.parametrize("pattern_ridge", [np.inf, 4.0])
def test_without_weights_the_fit_reaches_the_convex_optimum(small, pattern_ridge):
    problem, users, items, values = small
    left, right = (metric_root(problem, side, pattern_ridge) for side in (0, 1))
    matrix, user, item = cp.Variable((14, 11)), cp.Variable(14), cp.Variable(11)
    objective = cp.sum_squares(values - matrix[users, items] - user[users] - item[items])
    objective += problem.offset_ridges[0] * cp.sum_squares(left @ user)
    objective += problem.offset_ridges[1] * cp.sum_squares(right @ item)
    optimum = cp.Problem(cp.Minimize(objective + 2 * 2.5 * cp.normNuc(left @ matrix @ right))).solve(
        "CLARABEL"
    )

    fit = problem.fit(Settings(2.5, 0.0, pattern_ridge), max_iter=500, tol=1e-7)

    assert fit.objectives[-1] == pytest.approx(optimum, rel=1e-4)
    np.testing.assert_allclose(fit.tables[0][:, :-1] @ fit.tables[1][:, :-1].T, matrix.value, atol=0.02)


@pytest.mark.parametrize("pattern_ridge", [np.inf, 4.0])
@pytest.mark.parametrize("p", [0.15, 0.7])
def test_the_fit_descends_to_a_stationary_point_of_the_spwnn_objective(small, p, pattern_ridge):
    problem, users, items, values = small
    roots = [metric_root(problem, side, pattern_ridge) for side in (0, 1)]
    fit = problem.fit(Settings(2.0, p, pattern_ridge, pivot=3.0), max_iter=500, tol=1e-7)
    left, right = (table.astype(float) for table in fit.tables)

    def objective(stretch):
        matrix = left[:, :-1] * stretch @ right[:, :-1].T
        total = np.sum((values - matrix[users, items] - left[users, -1] - right[items, -1]) ** 2)
        for ridge, root, table in zip(problem.offset_ridges, roots, (left, right), strict=True):
            total += ridge * np.sum((root @ table[:, -1]) ** 2)
        sigma = np.linalg.svdvals(roots[0] @ matrix @ roots[1])[: len(fit.sigma)]
        penalty = spwnn_penalty(np.diag(sigma / 3.0), p=p, threshold=np.inf, normalized=False)
        return total + 2 * 2.0 * 3.0 * penalty / (1 - p)

    assert fit.objectives[-1] == pytest.approx(objective(1.0), rel=1e-5)
    assert np.all(np.diff(fit.objectives) <= 1e-5 * fit.objectives[0])  # single precision
    for change in 0.02 * np.eye(len(fit.sigma)):
        assert objective(1.0) < min(objective(1 + change), objective(1 - change))


def test_the_bias_model_recovers_the_variance_ratios():
    rng = np.random.default_rng(0)
    users, items = np.nonzero(rng.random((600, 500)) < 0.05)
    user, item = rng.normal(0, 0.5, 600), rng.normal(0, 1.0, 500)
    biases = fit_biases(users, items, 7 + user[users] + item[items] + rng.normal(size=len(users)), (601, 500))
    # A variance from 500 draws has a relative standard error of about 0.07.
    assert biases.ridges == pytest.approx((4.0, 1.0), rel=0.25)
    assert np.corrcoef(biases.user[:600], user)[0, 1] > 0.9
    assert biases.user[600] == 0


@given(st.lists(st.tuples(st.integers(0, 4), st.integers(0, 4)), min_size=1))
def test_the_last_of_each_pair_stays(pairs):
    last = {pair: row for row, pair in enumerate(pairs)}
    assert keep_last(*np.array(pairs).T).tolist() == sorted(last.values())
