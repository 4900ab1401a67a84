import subprocess
import sys
from fractions import Fraction
from itertools import pairwise

import numpy as np
import pytest
import torch

from rankproof.numerics import dropout_regularizer, effective_regularization, sub_regularizers
from rankproof.numerics.dropout import oracles
from rankproof.numerics.dropout.arguments import fraction_array, symmetric_sqrt

HALF = Fraction(1, 2)


def network(widths, seed=0):
    rng = np.random.default_rng(seed)
    factor = rng.integers(-2, 3, (widths[0], widths[0] - 1))  # so the second moment is singular
    return [rng.integers(-3, 4, (b, a)) for a, b in pairwise(widths)], factor @ factor.T


@pytest.mark.parametrize("widths", [(2, 3), (3, 1, 2), (2, 3, 2, 1), (3, 2, 2, 2, 2)])
def test_recursion_and_both_oracles_agree_exactly(widths):
    weights, cov = network(widths)
    weights[0] = fraction_array(weights[0])
    keep = [Fraction(j + 1, j + 3) for j in range(len(widths) - 2)]
    expected = oracles.enumerated_regularizer(weights, cov, keep=keep)
    assert dropout_regularizer(weights, cov, keep=keep) == expected
    assert isinstance(dropout_regularizer(weights, cov, keep=keep), Fraction)
    assert sum(sub_regularizers(weights, cov, keep=keep)) == expected
    assert oracles.subset_sum(weights, cov, keep=keep) == expected


def test_each_order_collects_the_paths_through_that_many_layers():
    weights, cov = network((3, 2, 4, 3, 2))
    expected = [0, 0, 0]
    for subset in oracles.subsets(3):
        expected[len(subset) - 1] += 3 ** len(subset) * oracles.squared_path_terms(weights, cov, subset).sum()
    assert sub_regularizers(weights, cov, keep=0.25) == pytest.approx(expected)


@pytest.mark.parametrize(
    "convert", [np.ndarray.tolist, np.int8, np.float32, torch.tensor, lambda w: torch.tensor(w).float()]
)
def test_every_container_gives_the_same_value(convert):
    weights, cov = network((3, 4, 4, 2))
    expected = dropout_regularizer(weights, cov, keep=HALF)
    assert float(dropout_regularizer(map(convert, weights), convert(cov), keep=0.5)) == expected


def test_tensors_keep_their_type_and_have_the_right_gradient():
    weights, cov = network((3, 2, 3, 2))
    layers = [torch.tensor(w, dtype=torch.float64, requires_grad=True) for w in weights]
    for function in (dropout_regularizer, sub_regularizers):
        assert torch.autograd.gradcheck(lambda *w, f=function: f(w, cov, keep=[0.5, 0.8]), layers)
        assert function([w.float() for w in layers], cov, keep=0.5).dtype == torch.float32


def test_no_digits_are_lost_as_keep_nears_one():
    weights, cov = network((3, 4, 4, 4, 2))
    keep = 1 - 1e-12
    exact = dropout_regularizer(weights, cov, keep=Fraction(keep))
    assert dropout_regularizer(weights, cov, keep=keep) == pytest.approx(float(exact), rel=1e-13, abs=0)
    exact = effective_regularization([3, 5], keep=Fraction(keep))
    assert effective_regularization([3, 5], keep=keep) == pytest.approx(float(exact), rel=1e-14, abs=0)


def test_without_dropout_there_is_no_regularizer():
    weights, cov = network((3, 2, 2, 2))
    assert dropout_regularizer(weights, cov, keep=1) == 0
    assert sub_regularizers(weights, cov, keep=1).tolist() == [0, 0]
    assert effective_regularization([2, 2], keep=1) == effective_regularization([], keep=0.5) == 0


def test_nu_takes_a_rate_for_each_layer():
    assert effective_regularization(np.array([2, 3]), keep=[HALF, Fraction(1, 4)]) == 2


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"keep": 0}, r"keep=0 .*1 - p"),
        ({"keep": 1.5}, r"keep=1\.5"),
        ({"keep": float("nan")}, "keep=nan"),
        ({"keep": "0.5"}, "keep='0.5'"),
        ({"keep": [0.5, 0.5]}, "2 rates for 1 hidden"),
        ({"cov": [[1, 1], [0, 1]]}, r"not symmetric: cov\[0, 1\] = 1"),
        ({"cov": [[1e-30, 0], [0, -1e-30]]}, "not positive semi-definite.*-1e-30"),
        ({"cov": np.eye(3)}, "must be 2 × 2"),
        ({"weights": []}, "list of matrices"),
        ({"weights": np.eye(2)}, r"weights\[0\] has shape \(2,\)"),
        ({"weights": [np.ones((3, 2)), np.ones((1, 2))]}, r"weights\[1\] of shape \(1, 2\) does not follow"),
        ({"weights": [np.eye(2), [[1, np.inf]]]}, r"weights\[1\]\[0, 1\] is inf"),
        ({"weights": [np.eye(2), torch.tensor([[np.nan, 1]])]}, r"weights\[1\]\[0, 0\] is nan"),
        ({"weights": [np.eye(2), [[1, 2], [3]]]}, "one length"),
        ({"weights": [np.eye(2), [[1j, 2]]]}, "real numbers"),
    ],
)
def test_bad_arguments_are_named(change, message):
    with pytest.raises(ValueError, match=message):
        dropout_regularizer(**{"weights": [np.eye(2), np.eye(2)], "keep": 0.5} | change)


@pytest.mark.parametrize("widths", [3, [0], [2.5]])
def test_bad_widths_are_named(widths):
    with pytest.raises(ValueError, match="hidden_widths="):
        effective_regularization(widths, keep=0.5)


def test_a_singular_moment_computed_in_float32_is_accepted():
    rows = np.random.default_rng(0).standard_normal((3, 40)).astype(np.float32)
    assert dropout_regularizer([np.eye(40), np.eye(40)], rows.T @ rows, keep=0.5) == pytest.approx(
        (rows**2).sum()
    )


def test_square_root_keeps_the_rank():
    _, cov = network((4, 1))
    root = symmetric_sqrt(cov)
    assert root @ root == pytest.approx(cov)
    assert np.linalg.matrix_rank(root) == 3


def test_too_many_masks_are_refused():
    with pytest.raises(ValueError, match="at most 16"):
        oracles.enumerated_regularizer(network((2, 17, 1))[0], keep=HALF)


def test_arrays_need_no_torch():
    code = "import sys, rankproof.numerics as n; n.dropout_regularizer([[[1]]] * 2, keep=0.5);"
    subprocess.run([sys.executable, "-c", code + "assert 'torch' not in sys.modules"], check=True)


def test_float16_does_not_overflow():
    weights = [torch.full((2, 2), 300, dtype=torch.float16, requires_grad=True)] * 2
    assert dropout_regularizer(weights, keep=0.5).item() == pytest.approx(8 * 300**4)
