"""The thin models against dense computations of the same thing."""

import numpy as np
import pytest
import torch

from rankproof.numerics.spwnn import thin
from rankproof.numerics.spwnn.penalties import penalty_gradient
from rankproof.numerics.spwnn.proximal import solve_proximal
from rankproof.numerics.spwnn.spectrum import Nuclear, Ratio, Reweighted, Schatten, Spwnn

PENALTIES = [Nuclear(), Ratio(), Schatten(0.5), Reweighted(1.0), Spwnn(0.1), Spwnn(0.3, frozen=True)]


@pytest.fixture
def problem():
    rng = np.random.default_rng(0)
    truth = rng.standard_normal((20, 3)) @ rng.standard_normal((3, 30))
    table = np.where(rng.random(truth.shape) < 0.6, truth, np.nan)
    table[4] = np.nan
    rows, columns = rng.permutation(np.argwhere(~np.isnan(table))).T
    return table, thin.Entries(rows, columns, table[rows, columns], table.shape)


def product(model):
    return (model.left @ model.right.T).double().numpy()


@pytest.mark.parametrize("penalty", PENALTIES, ids=repr)
@pytest.mark.parametrize("depth", [2, 3, 5])
def test_layer_gradients_are_those_of_the_dense_objective(problem, depth, penalty):
    table, entries = problem
    model = thin.ThinNetwork(entries, depth=depth, width=3, scale=5.0, seed=1)
    stored = [model.last, *model.middle[::-1], model.right]
    layers = [layer.double().requires_grad_() for layer in stored]
    matrix = torch.linalg.multi_dot([*layers[:-1], layers[-1].T])
    dense = matrix.detach().numpy()
    left, sigma, right = np.linalg.svd(dense)
    by_penalty = left[:, :3] * penalty.slopes(sigma[:3]) @ right[:3]
    matrix.backward(torch.tensor(2 * np.nan_to_num(dense - table) + 7 * by_penalty))

    model.step(1e-3, penalty, 7.0)
    for ours, reference in zip(stored, layers, strict=True):
        assert (ours.grad - reference.grad).norm() < 1e-4 * reference.grad.norm()  # float32 factors


def test_penalty_gradients_agree_with_the_dense_penalty_at_full_width():
    left, right = torch.tensor(np.random.default_rng(0).standard_normal((2, 4, 4)), dtype=torch.float32)
    dense = penalty_gradient((left.double() @ right.double().T).numpy(), Spwnn(0.2))
    by_left, by_right = thin.penalty_gradients(left, right, Spwnn(0.2))
    np.testing.assert_allclose(by_left, dense @ right.numpy(), atol=1e-5)
    np.testing.assert_allclose(by_right, dense.T @ left.numpy(), atol=1e-5)


@pytest.mark.parametrize("penalty", PENALTIES, ids=repr)
@pytest.mark.parametrize("factor", [torch.zeros(5, 3), torch.ones(5, 3)], ids=["zero", "rank one"])
def test_factors_of_low_rank_give_finite_gradients(penalty, factor):
    assert all(part.isfinite().all() for part in thin.penalty_gradients(factor, factor, penalty))


def test_the_proximal_solver_finds_the_dense_solvers_minimum(problem):
    table, entries = problem
    model = thin.ThinProximal(entries, width=10, seed=0)
    for _ in range(300):
        model.step(0.5, Nuclear(), 3.0)
    dense = solve_proximal(table, penalty=Nuclear(), mu=3.0 / len(entries.values))
    assert dense.rank < 10
    assert np.linalg.norm(product(model) - dense.matrix) < 1e-3 * np.linalg.norm(dense.matrix)
    np.testing.assert_allclose(
        thin.thin_spectrum(model.left, model.right)[:3], np.linalg.svd(dense.matrix)[1][:3], rtol=1e-3
    )


def test_bad_input_is_named(problem):
    with pytest.raises(ValueError, match="given twice"):
        thin.Entries(np.array([1, 0, 1]), np.array([1, 0, 1]), np.ones(3), (2, 2))
    with pytest.raises(ValueError, match="depth=1"):
        thin.ThinNetwork(problem[1], depth=1, width=3, scale=1.0, seed=0)
    with pytest.raises(ValueError, match="needs a penalty"):
        thin.ThinProximal(problem[1], width=3, seed=0).step(0.5, None, 0.0)
    with pytest.raises(FloatingPointError, match="overflowed"):
        thin.penalty_gradients(torch.full((3, 2), torch.inf), torch.ones(3, 2), Nuclear())
