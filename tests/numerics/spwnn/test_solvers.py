from itertools import pairwise

import numpy as np
import pytest

from rankproof.numerics.spwnn import irls, proximal
from rankproof.numerics.spwnn.gaps import undetermined_entries
from rankproof.numerics.spwnn.irls import solve_irls
from rankproof.numerics.spwnn.leading import leading_triplets
from rankproof.numerics.spwnn.penalties import penalize, penalty_gradient
from rankproof.numerics.spwnn.proximal import shrink, solve_proximal
from rankproof.numerics.spwnn.spectrum import Nuclear, Ratio, Reweighted, Schatten, Spwnn
from rankproof.numerics.spwnn.synthetic import make_problem

pytestmark = pytest.mark.filterwarnings("error")
SOLVERS = [solve_irls, solve_proximal]


def low_rank(rows, columns, rank, seen=0.9, seed=0):
    rng = np.random.default_rng(seed)
    truth = rng.normal(size=(rows, rank)) @ rng.normal(size=(rank, columns)) / np.sqrt(rank)
    return truth, np.where(rng.random(truth.shape) < seen, truth, np.nan)


@pytest.mark.parametrize(
    ("shape", "rank"), [((100, 100), 60), ((200, 30), 19), ((30, 200), 19), ((450, 420), 25)]
)
@pytest.mark.parametrize("scale", [1.0, 1e-200])
def test_irls_finds_the_rank_and_keeps_the_seen_entries(shape, rank, scale):
    truth, observed = low_rank(*shape, rank)
    solution = solve_irls(observed * scale)
    assert (solution.status, solution.rank) == ("converged", rank)
    assert np.abs(solution.matrix / scale - truth).max() < 1e-9
    np.testing.assert_array_equal(np.where(np.isnan(observed), np.nan, solution.matrix), observed * scale)


def test_irls_does_not_call_noise_low_rank():
    assert solve_irls(make_problem(3, size=30, noise=0.01).observed).status == "not-low-rank"
    assert solve_irls(np.eye(4)).status == "not-low-rank"
    assert solve_irls(make_problem(9, size=30).observed, max_rank=4).status == "not-low-rank"


@pytest.mark.parametrize(("spoiled", "status"), [((False,), "converged"), ((False, True), "stalled")])
def test_irls_rejects_a_step_that_climbs(monkeypatch, spoiled, status):
    step = irls._Smoothed.step
    monkeypatch.setattr(
        irls._Smoothed,
        "step",
        lambda self, gaps, cautious: step(self, gaps, cautious) + 100 * (cautious in spoiled),
    )
    solution = solve_irls(make_problem(2, size=20).observed)
    assert solution.status == status
    assert solution.rejected >= solution.steps


@pytest.mark.parametrize("penalty", [Spwnn(0.1), Spwnn(0.5), Ratio(), Nuclear(), Schatten(0.5, root=False)])
@pytest.mark.parametrize("shape", [(30, 20), (20, 30)])
def test_proximal_ends_at_a_stationary_point_of_the_stated_objective(penalty, shape):
    truth, observed = low_rank(*shape, 3)
    solution = solve_proximal(observed, penalty=penalty, mu=1e-4)
    assert (solution.status, solution.rank) == ("converged", 3)
    assert np.abs(solution.matrix - truth).max() < 0.05
    pull = 1e-4 * penalty_gradient(solution.matrix, penalty)
    gradient = pull + 2 * np.nan_to_num(solution.matrix - observed) / np.isfinite(observed).sum()
    top = leading_triplets(solution.matrix, 0, 3).above(1e-8)
    along_rank_three = np.linalg.norm(top.left.T @ gradient) + np.linalg.norm(gradient @ top.right)
    assert along_rank_three < 1e-3 * np.linalg.norm(pull)


def test_proximal_never_raises_its_objective():
    _, observed = low_rank(30, 30, 12)
    data, seen = np.nan_to_num(observed), np.isfinite(observed)
    stage = proximal._Stage(data, seen, Spwnn(0.1, normalized=False), strength=0.05, tolerance=1e-6)
    values, restarts = [], 0
    for point, retaken, status in stage.descend(proximal._Point(np.zeros((30, 30)), np.zeros(30))):
        loss = np.nansum((point.matrix - observed) ** 2) / 2
        values.append(loss + 0.05 * penalize(point.matrix, stage.penalty))
        restarts += retaken
        if status:
            break
    assert restarts > 0
    assert all(after <= before * (1 + 1e-12) for before, after in pairwise(values))


@pytest.mark.parametrize("q", [0.2, 0.5, 0.9, 1.0])
def test_shrink_is_the_global_minimum_of_the_scalar_problem(q):
    sigma, grid = np.linspace(3, 0.01, 40), np.linspace(0, 3, 30_001)[:, None]
    best = grid[np.argmin((grid - sigma) ** 2 / 2 + 0.7 * grid**q, axis=0), 0]
    np.testing.assert_allclose(shrink(sigma, Schatten(q, root=False), 0.7), best, atol=1e-4)


@pytest.mark.parametrize("solve", SOLVERS)
def test_a_run_says_why_it_stopped(solve):
    observed = low_rank(12, 20, 2)[1]
    short = solve(observed, max_steps=2)
    assert (short.status, short.steps, short.converged) == ("step-limit", 2, False)
    assert solve(observed, callback=lambda matrix: matrix.shape == (12, 20)).status == "stopped"
    assert solve([[0, np.nan], [0, 0]]).rank == 0
    assert solve(low_rank(12, 20, 2)[0]).rank == 2


@pytest.mark.parametrize("solve", SOLVERS)
@pytest.mark.parametrize(
    ("observed", "cause"),
    [([[1, np.inf]], r"observed\[0, 1\] is inf"), ([1, 2], "shape"), ([[np.nan]], "no seen entry")],
)
def test_bad_matrices_are_refused(solve, observed, cause):
    with pytest.raises(ValueError, match=cause):
        solve(observed)


@pytest.mark.parametrize(
    "settings", [{"mu": 0}, {"penalty": Spwnn(0.1, frozen=True)}, {"penalty": Reweighted(1)}]
)
def test_proximal_refuses_a_problem_without_an_objective(settings):
    with pytest.raises(ValueError, match=next(iter(settings))):
        solve_proximal([[1.0]], **settings)


@pytest.mark.parametrize("shape", [(14, 8), (8, 14)])
def test_undetermined_entries_match_the_dense_null_space(shape):
    counts = []
    for seed in range(8):
        truth, observed = low_rank(*shape, 3, seen=0.7, seed=seed)
        top, missing = leading_triplets(truth, 0, 3).above(1e-8), np.isnan(observed)
        kernel = np.kron(*(np.eye(len(side)) - side @ side.T for side in (top.left, top.right)))
        values, vectors = np.linalg.eigh(kernel[np.ix_(missing.ravel(), missing.ravel())])
        freedom = np.linalg.norm(vectors[:, values < 1e-10], axis=1)
        found = undetermined_entries(~missing, top)[missing]
        assert not found[freedom < 1e-6].any()
        assert found.any() == freedom.any()
        counts.append(found.sum())
    assert min(counts) == 0 < max(counts)
