from fractions import Fraction

import numpy as np
import pytest
import sympy
from hypothesis import Phase, find, given, settings

from rankproof.numerics import dropout_regularizer, effective_regularization, equalization_gap
from rankproof.numerics.arrays import network_map
from rankproof.numerics.dropout.arguments import symmetric_sqrt
from rankproof.strategies.equalized import disturbed_networks, equalized_networks
from rankproof.strategies.networks import covariances, covariances_with_roots, keep_rates, networks

QUICK = settings(max_examples=30, deadline=None, derandomize=True, database=None)
SEARCH = settings(QUICK, max_examples=500, phases=[Phase.generate, Phase.shrink])
FIRST = settings(SEARCH, phases=[Phase.generate])


def hidden(case):
    return [len(layer) for layer in case.weights[:-1]]


def excess(case):
    bound = effective_regularization(hidden(case), keep=case.keep) * case.nuclear_norm**2
    return dropout_regularizer(case.weights, case.cov, keep=case.keep) - bound


def rank(case):
    return np.linalg.matrix_rank(network_map(case.weights).astype(float), rtol=1e-9)


@QUICK
@given(equalized_networks(exact=True))
def test_the_bound_is_met_exactly_on_equalized_networks(case):
    assert isinstance(excess(case), Fraction)
    assert excess(case) == 0


@QUICK
@given(disturbed_networks(exact=True))
def test_a_disturbed_network_leaves_the_bound(case):
    assert excess(case) > 0
    assert equalization_gap(case.weights, case.cov, keep=case.keep) > 1e-6


@QUICK
@given(equalized_networks() | disturbed_networks())
def test_the_stated_nuclear_norm_is_the_real_one(case):
    whitened = network_map(case.weights) @ symmetric_sqrt(case.cov)
    assert np.linalg.norm(whitened, "nuc") == pytest.approx(case.nuclear_norm, rel=1e-9)


@QUICK
@given(equalized_networks(min_hidden=2))
def test_deep_equalized_networks_have_rank_one_and_no_gap(case):
    assert rank(case) == 1
    assert equalization_gap(case.weights, case.cov, keep=case.keep) < 1e-9


@QUICK
@given(equalized_networks(max_hidden=1, min_rank=3))
def test_min_rank_is_obeyed(case):
    assert rank(case) >= 3


@QUICK
@given(covariances_with_roots(exact=True))
def test_exact_roots_square_to_the_covariance(case):
    assert (case.root @ case.root == case.cov).all()
    assert (case.root @ case.inverse_root @ case.root == case.root).all()
    assert sympy.Matrix(case.root).is_positive_semidefinite


@QUICK
@given(covariances(exact=True, singular=True), covariances(singular=False, max_condition=100))
def test_singular_and_max_condition_are_obeyed(singular, definite):
    assert sympy.Matrix(singular).det() == 0
    assert np.linalg.cond(definite) <= 100 * (1 + 1e-9)


@QUICK
@given(networks(per_layer=True), networks(exact=True), keep_rates())
def test_networks_are_valid_arguments(floats, fractions, keep):
    assert len(floats.keep) == len(hidden(floats))
    assert np.isfinite(dropout_regularizer(floats.weights, floats.cov, keep=floats.keep))
    assert isinstance(dropout_regularizer(fractions.weights, fractions.cov, keep=fractions.keep), Fraction)
    assert 0 < keep < 1


@pytest.mark.parametrize(
    ("strategy", "wanted"),
    [
        (covariances(), lambda cov: 1e7 < np.linalg.cond(cov) < 1e9),
        (covariances(3), lambda cov: np.linalg.matrix_rank(cov) == 2 and cov[0, 1] != 0),
        (keep_rates(), lambda keep: keep > 1 - 1e-11),
        (equalized_networks(max_hidden=1), lambda case: rank(case) >= 3),
        (equalized_networks(min_hidden=3), lambda case: case.weights[1].min() < 0 < case.weights[1].max()),
    ],
)
def test_hard_cases_are_reached(strategy, wanted):
    assert wanted(find(strategy, wanted, settings=FIRST))


def test_a_false_equality_shrinks_to_a_tiny_network():
    def has_a_gap(case):
        return equalization_gap(case.weights, case.cov, keep=case.keep) > 0.01

    case = find(networks(), has_a_gap, settings=SEARCH)
    assert sum(layer.size for layer in case.weights) <= 4
    assert (case.cov.tolist(), case.keep) == ([[1]], 0.5)


def test_a_disturbed_network_shrinks_to_two_units():
    case = find(disturbed_networks(exact=True), lambda case: excess(case) > 0, settings=SEARCH)
    assert [layer.tolist() for layer in case.weights] == [[[1], [1]], [[2, 1]]]


def test_an_equalized_network_shrinks_to_the_smallest_of_its_rank():
    case = find(equalized_networks(max_hidden=1), lambda case: rank(case) > 1, settings=SEARCH)
    assert [layer.shape for layer in case.weights] == [(2, 2), (2, 2)]


@pytest.mark.parametrize(
    ("call", "named"),
    [
        (lambda: networks(min_hidden=3, max_hidden=2), "min_hidden=3"),
        (lambda: equalized_networks(max_width=0), "max_width=0"),
        (lambda: disturbed_networks(max_width=1), "always equalized"),
        (lambda: equalized_networks(min_rank=2), "max_hidden=1"),
        (lambda: covariances(max_condition=0.5), "max_condition=0.5"),
    ],
)
def test_impossible_arguments_are_named(call, named):
    with pytest.raises(ValueError, match=named):
        call()
