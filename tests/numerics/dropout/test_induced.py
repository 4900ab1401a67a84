import math

import numpy as np
import pytest
import torch
from hypothesis import Phase, given, settings
from scipy.optimize import minimize

from rankproof.numerics import (
    dropout_regularizer,
    effective_regularization,
    equalization_gap,
    equalized_network,
    induced_regularizer,
)
from rankproof.numerics.arrays import network_map
from rankproof.numerics.dropout.equalized import equalization_gaps
from rankproof.numerics.dropout.levelling import levelling_rotation
from rankproof.strategies import vectors
from rankproof.strategies.networks import networks

QUICK = settings(max_examples=60, deadline=None, derandomize=True, database=None, phases=[Phase.generate])


def problem(rank, seed=0):
    rng = np.random.default_rng(seed)
    root = rng.normal(size=(5, 5))
    return rng.normal(size=(4, rank)) @ rng.normal(size=(rank, 5)), root @ root.T


def assert_factorizes(weights, matrix, widths):
    assert [len(layer) for layer in weights[:-1]] == list(widths)
    assert np.abs(network_map(weights) - matrix).max() <= 1e-9 * np.abs(matrix).max()


@QUICK
@given(vectors((1, 6), low=0, high=3))
def test_the_rotation_levels_any_diagonal(values):
    for size in (len(values), len(values) + 3):
        rotation = levelling_rotation(values, size)
        assert rotation.T @ rotation == pytest.approx(np.eye(len(values)), abs=1e-13)
        assert rotation**2 @ values == pytest.approx(values.sum() / size, abs=1e-13)


@pytest.mark.parametrize(("rank", "widths"), [(3, [3]), (4, [7]), (1, [1]), (1, [3, 1, 4]), (0, [2, 2])])
@pytest.mark.parametrize("scale", [1e-60, 1, 1e60])
def test_an_equalized_network_computes_the_map_and_meets_the_bound(rank, widths, scale):
    matrix, cov = problem(rank)
    weights = equalized_network(matrix * scale, widths, cov)
    assert_factorizes(weights, matrix * scale, widths)
    keep = np.linspace(0.3, 0.9, len(widths))
    nuclear = np.linalg.norm(matrix @ np.linalg.cholesky(cov), "nuc")
    bound = effective_regularization(widths, keep=keep) * nuclear**2
    assert dropout_regularizer(weights, cov, keep=keep) / scale**2 == pytest.approx(bound, rel=1e-10)
    assert equalization_gap(weights, cov, keep=keep) < 1e-10


def test_a_singular_covariance_keeps_the_whole_map():
    matrix, cov = [[1, 2], [2, 4]], [[1, 1], [1, 1]]
    weights = equalized_network(matrix, [3, 2], cov)
    assert_factorizes(weights, matrix, [3, 2])
    assert equalization_gap(weights, cov, keep=0.5) < 1e-12


def test_a_map_that_no_input_reaches_is_equalized_at_any_depth():
    matrix, cov = np.eye(3)[1:], np.diag([1, 0, 0])
    weights = equalized_network(matrix, [2, 2], cov)
    assert_factorizes(weights, matrix, [2, 2])
    assert dropout_regularizer(weights, cov, keep=0.5) == equalization_gap(weights, cov, keep=0.5) == 0


@pytest.mark.parametrize(
    ("widths", "cov", "named"),
    [
        ([1], None, "no network"),
        ([2, 2], None, "only maps of rank one"),
        ([2], np.diag([1, 0]), "cov is singular"),
        ([0], None, "positive integer"),
        ([2], np.eye(3), "2 × 2"),
    ],
)
def test_the_reason_for_no_equalized_network_is_named(widths, cov, named):
    with pytest.raises(ValueError, match=named):
        equalized_network(np.eye(2), widths, cov)


@pytest.mark.parametrize("keep", [1e-9, 0.5, 1 - 1e-12])
@pytest.mark.parametrize("scale", [1e-150, 1, 1e150])
def test_each_order_of_the_identity_network_has_a_known_gap(keep, scale):
    # R_J = 2 for each J, against 4/2^l. At depth 30, λ^l alone would leave the floats.
    gaps = equalization_gaps([scale * np.eye(2)] * 31, keep=keep)
    assert gaps == pytest.approx(2.0 ** np.arange(30) - 1, rel=1e-12, abs=1e-12)


def test_gaps_at_the_edges():
    cancelling = [[[1], [1]], [[1, -1]]]
    assert equalization_gap(cancelling, keep=0.5) == math.inf
    assert equalization_gap(cancelling, keep=1) == 0
    assert equalization_gap([np.zeros((2, 2))] * 3, keep=0.5) == 0
    assert equalization_gap([np.eye(2)], keep=0.5) == 0
    assert equalization_gap([torch.eye(2, requires_grad=True)] * 3, keep=[0.5, 1]) == pytest.approx(
        0, abs=1e-14
    )


@pytest.mark.parametrize(
    ("spectrum", "widths", "ends"),
    [
        ([1, 1], [2, 2], (5, 6, 6)),
        ([1, 1], [4, 4], (2.25, 2.5, 2.5)),
        ([2, 1], [2, 2], (11.25, 13.33043, 13.39546)),
        ([3, 2, 1], [3, 4, 3], (44, 69.45497, 70.28294)),
    ],
)
@pytest.mark.parametrize("scale", [1e-100, 1, 1e100])
def test_known_brackets_at_any_scale(spectrum, widths, ends, scale):
    found = induced_regularizer(scale * np.diag(spectrum), widths, keep=0.5)
    assert np.array([found.envelope, found.lower, found.upper]) / scale**2 == pytest.approx(ends, abs=1e-5)


@QUICK
@given(networks(per_layer=True, max_condition=1e4))
def test_no_network_beats_the_bracket_of_its_own_map(case):
    matrix, widths = network_map(case.weights), [len(layer) for layer in case.weights[:-1]]
    found = induced_regularizer(matrix, widths, case.cov, keep=case.keep)
    assert_factorizes(found.weights, matrix, widths)
    rounding = 1e-7 * dropout_regularizer(
        [abs(layer) for layer in found.weights], np.diag(case.cov.diagonal()), keep=case.keep
    )
    assert dropout_regularizer(found.weights, case.cov, keep=case.keep) == pytest.approx(
        found.upper, abs=rounding
    )
    drawn = dropout_regularizer(case.weights, case.cov, keep=case.keep)
    assert found.lower <= drawn + rounding
    if np.linalg.cond(case.cov) < 1e5:
        assert found.upper <= drawn + rounding


def test_direct_minimization_finds_the_upper_end():
    matrix, keep = np.array([[2, 1], [0, 0.7]]), [0.3, 0.8]

    def regularizer(entries):
        second, third = entries.reshape(2, 2, 2)
        return dropout_regularizer([np.linalg.solve(third @ second, matrix), second, third], keep=keep)

    starts = np.random.default_rng(0).normal(size=(3, 8))
    best = min(minimize(regularizer, start).fun for start in starts)
    assert induced_regularizer(matrix, [2, 2], keep=keep).upper == pytest.approx(best, rel=1e-7)


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_rounding_adds_no_rank(dtype):
    matrix, cov = problem(1)
    found = induced_regularizer(matrix.astype(dtype), [3, 1, 3, 3, 3], cov, keep=0.5)
    assert found.upper == pytest.approx(found.envelope, rel=1e-12)


def test_an_input_in_tiny_units_still_counts():
    found = induced_regularizer(np.diag([1, 1e-20]), [2, 2], np.diag([1, 1e40]), keep=0.5)
    assert (found.lower, found.upper) == pytest.approx((6, 6))


def test_no_factorization_is_infinite():
    found = induced_regularizer(np.eye(2), [3, 1], np.diag([1, 0]), keep=0.5)
    assert (found.lower, found.upper, found.weights) == (math.inf, math.inf, None)


def test_an_infimum_that_is_not_attained_is_approached():
    found = induced_regularizer(np.eye(2), [2], np.diag([1, 0]), keep=0.5)
    assert_factorizes(found.weights, np.eye(2), [2])
    assert found.lower == 0.5 < found.upper < 0.5 + 1e-7


@pytest.mark.parametrize(
    ("matrix", "widths", "keep"),
    [(np.zeros((2, 3)), [1, 1], 0.5), (np.eye(2), [2, 3], 1), (np.eye(2), [], 0.5)],
)
def test_nothing_to_regularize(matrix, widths, keep):
    found = induced_regularizer(matrix, widths, keep=keep)
    assert_factorizes(found.weights, matrix, widths)
    assert found.lower == found.upper == 0


@pytest.mark.parametrize("keep", [0, 1.5, [0.5]])
def test_a_bad_keep_rate_is_refused_even_without_a_factorization(keep):
    with pytest.raises(ValueError, match="keep="):
        induced_regularizer(np.eye(2), [1, 1], keep=keep)
