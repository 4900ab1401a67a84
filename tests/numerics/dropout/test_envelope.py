from fractions import Fraction

import numpy as np
import pytest
import torch
from sklearn.datasets import load_digits

from rankproof.numerics import envelope_optimum
from rankproof.numerics.dropout.convex import convex_optimum
from rankproof.numerics.dropout.envelope import (
    dual_bound,
    envelope_objective,
    shrink_spectrum,
    solve_envelope,
)


def data(seed=0, inputs=5, outputs=4):
    rng = np.random.default_rng(seed)
    x = rng.normal(size=(60, inputs)) @ rng.normal(size=(inputs, inputs))
    return x, x @ rng.normal(size=(inputs, outputs)) + rng.normal(size=(60, outputs))


def moments(x, y):
    return x.T @ x / len(x), y.T @ x / len(x)


def distance(found, wanted):
    return np.abs(found - wanted).max() / np.abs(wanted).max()


@pytest.mark.parametrize("whiten", [True, False])
@pytest.mark.parametrize(("nu", "scale"), [(0.05, 1), (1, 1e4), (7, 1e-4)])
def test_cvxpy_finds_the_same_optimum(whiten, nu, scale):
    x, y = data()
    cov, cross = moments(x / scale, y * scale)
    assert (
        distance(convex_optimum(cov, cross, nu=nu, whiten=whiten), envelope_optimum(cov, cross, nu=nu)) < 1e-5
    )


def test_digits_has_dead_pixels_which_get_no_weight():
    x, labels = load_digits(return_X_y=True)
    cov, cross = moments(x, np.eye(10)[labels])
    optimum = envelope_optimum(cov, cross, nu=0.5)
    dead = ~x.any(axis=0)
    assert dead.sum() == 3
    assert np.abs(optimum[:, dead]).max() < 1e-14
    assert distance(convex_optimum(cov, cross, nu=0.5, whiten=False), optimum) < 1e-5


def test_no_penalty_is_least_squares_of_least_norm():
    x, y = data()
    x = np.hstack([x, 3 * x[:, :1] - x[:, 1:2], np.zeros((len(x), 1))])
    assert distance(envelope_optimum(*moments(x, y), nu=0), np.linalg.lstsq(x, y)[0].T) < 1e-9


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_fewer_rows_than_inputs(dtype):
    x, y = (part[:3].astype(dtype) for part in data())
    assert (
        distance(envelope_optimum(*moments(x, y), nu=0), np.linalg.lstsq(x, y)[0].T)
        < np.finfo(dtype).eps ** 0.5
    )


@pytest.mark.parametrize("collinear", [False, True])
def test_the_units_of_each_input_do_not_change_the_predictions(collinear):
    x, y = data()
    if collinear:
        x[:, 2] = x[:, 3]
    rescaled = x * [1e-20, 1e15, 1, 1, 1e-7]
    predictions = [rows @ envelope_optimum(*moments(rows, y), nu=0.3).T for rows in (x, rescaled)]
    assert distance(*predictions) < 1e-9


@pytest.mark.parametrize("scale", [1e-200, 1e200])
def test_the_optimum_scales_with_the_targets(scale):
    cov, cross = moments(*data())
    assert (
        distance(envelope_optimum(cov, cross * scale, nu=1) / scale, envelope_optimum(cov, cross, nu=1))
        < 1e-12
    )


def test_a_huge_nu_does_not_cancel():
    assert envelope_optimum(None, np.diag([3, 2]), nu=1e20)[0, 0] == pytest.approx(3e-20, rel=1e-14, abs=0)


def test_the_rank_limit_changes_the_threshold():
    found = solve_envelope(None, np.diag([3, 2.5, 2]), nu=0.1, rank=1)
    assert found.shrunk == pytest.approx([3 / 1.1, 0, 0])
    assert (found.rank, found.threshold) == (1, pytest.approx(0.3 / 1.1))


@pytest.mark.parametrize("rank", [0, 1, 2, 9, None])
@pytest.mark.parametrize("nu", [0, 0.02, 3])
def test_the_certificate_is_tight_and_no_rival_beats_it(rank, nu):
    cov, cross = moments(*data(1))
    found = solve_envelope(cov, cross, nu=nu, rank=rank)
    assert found.objective == pytest.approx(found.dual_bound, rel=1e-10)
    rng = np.random.default_rng(0)
    for _ in range(5):
        left, values, right = np.linalg.svd(
            found.matrix + 0.01 * rng.normal(size=cross.shape), full_matrices=False
        )
        rival = (left[:, :rank] * values[:rank]) @ right[:rank]
        assert envelope_objective(rival, cov, cross, nu=nu) >= found.dual_bound


def test_fractions_stay_exact_and_other_multipliers_are_slack():
    values, nu = [Fraction(9), Fraction(6), Fraction(0)], Fraction(5, 4)
    shrunk = shrink_spectrum(values, nu=nu)
    assert shrunk == [Fraction(51, 14), Fraction(9, 14), 0]
    threshold = nu * sum(shrunk)
    assert 117 + dual_bound(values, threshold, nu=nu) == Fraction(1125, 14)
    assert all(
        dual_bound(values, threshold + step, nu=nu) < dual_bound(values, threshold, nu=nu) for step in (-1, 1)
    )


@pytest.mark.parametrize("cov", [None, np.zeros((3, 3))])
def test_a_zero_model_gives_the_zero_map(cov):
    found = solve_envelope(cov, np.zeros((2, 3)), nu=1)
    assert (found.rank, found.objective, found.matrix.tolist()) == (0, 0, [[0, 0, 0]] * 2)
    assert not convex_optimum(cov, np.zeros((2, 3)), nu=1).any()


def test_tensors_and_fractions_are_accepted():
    cross = torch.tensor([[6.0]], requires_grad=True)
    assert envelope_optimum(torch.tensor([[4.0]]), cross, nu=Fraction(1, 2)) == pytest.approx(1)


@pytest.mark.parametrize(
    ("changes", "named"),
    [
        ({"cov": np.diag([1, 0])}, "no minimum"),
        ({"cov": np.zeros((2, 2))}, "no minimum"),
        ({"cov": np.diag([1, -1])}, "positive semi-definite"),
        ({"cov": [[1, 1], [0, 1]]}, "symmetric"),
        ({"cov": np.eye(3)}, r"\(3, 3\)"),
        ({"cross_cov": [[1, np.nan]]}, r"cross_cov\[0, 1\]"),
        ({"nu": -1}, "nu=-1"),
        ({"nu": np.nan}, "nu=nan"),
        ({"rank": -1}, "rank=-1"),
        ({"rank": 1.5}, "rank=1.5"),
    ],
)
def test_bad_arguments_are_named(changes, named):
    with pytest.raises(ValueError, match=named):
        envelope_optimum(**{"cov": None, "cross_cov": [[1, 1]], "nu": 1} | changes)


def test_a_spectrum_out_of_order_is_refused():
    with pytest.raises(ValueError, match="descending"):
        shrink_spectrum([1, 2], nu=1)
