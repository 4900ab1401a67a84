import subprocess
import sys
from functools import partial

import numpy as np
import pytest
import torch
from scipy.integrate import quad

from rankproof.numerics.spwnn.pacing import Hard, Linear, Mixture
from rankproof.numerics.spwnn.penalties import (
    effective_rank,
    nuclear_penalty,
    penalize,
    penalty_gradient,
    ratio_penalty,
    schatten_penalty,
    spwnn_penalty,
    weighted_penalty,
)
from rankproof.numerics.spwnn.spectrum import Reweighted, Schatten, Spwnn

PENALTIES = {
    "nuclear": nuclear_penalty,
    "schatten": partial(schatten_penalty, p=0.5),
    "schatten without root": partial(penalize, penalty=Schatten(0.5, root=False)),
    "weighted": partial(weighted_penalty, weights=[0.5, 1, 3]),
    "ratio": ratio_penalty,
    "hard": partial(spwnn_penalty, p=0.5, threshold=0.4),
    "linear": partial(spwnn_penalty, p=0.3, threshold=0.6, pacing="linear"),
    "mixture": partial(spwnn_penalty, p=0.3, threshold=0.8, pacing="mixture"),
    "no division": partial(spwnn_penalty, p=0.5, threshold=np.inf, normalized=False),
}
each_penalty = pytest.mark.parametrize("penalty", PENALTIES.values(), ids=PENALTIES)
each_pacing = pytest.mark.parametrize("pacing", [Hard(), Linear(), Mixture(0.7)], ids=repr)


def test_values_at_a_matrix_with_singular_values_4_and_1():
    matrix = np.array([[0, -4, 0], [1, 0, 0]])
    assert nuclear_penalty(matrix) == pytest.approx(5)
    assert schatten_penalty(matrix, p=0.5) == pytest.approx(9)
    assert weighted_penalty(matrix, weights=[1, 10]) == pytest.approx(14)
    assert ratio_penalty(matrix) == pytest.approx(5 / 17**0.5)
    assert spwnn_penalty(matrix, p=0.5, threshold=1) == pytest.approx(3 / 17**0.5)
    assert spwnn_penalty(matrix, p=0.5, threshold=0.3) == pytest.approx(0.3 + 1 / 17**0.5)
    assert penalize(matrix, Reweighted(offset=1)) == pytest.approx(4 / 5 + 1 / 2)
    assert effective_rank(matrix) == pytest.approx(0.8**-0.8 * 0.2**-0.2)


@each_penalty
@pytest.mark.parametrize("shape", [(3, 3), (3, 5), (4, 3)])
def test_gradient_is_the_derivative_of_the_value(penalty, shape):
    matrix = torch.tensor(np.random.default_rng(0).standard_normal(shape), requires_grad=True)
    assert torch.autograd.gradcheck(penalty, matrix)


def test_frozen_gradient_is_autograd_with_detached_weights():
    matrix = torch.tensor(np.random.default_rng(1).standard_normal((4, 3)), requires_grad=True)
    sigma = torch.linalg.svdvals(matrix)
    costs = sigma.detach() ** -0.5 * sigma / matrix.norm()
    threshold = costs[:2].mean().item()  # leaves out the largest
    (expected,) = torch.autograd.grad(costs.clamp(max=threshold).sum(), matrix)
    np.testing.assert_allclose(penalty_gradient(matrix, Spwnn(0.5, threshold, frozen=True)), expected)


@each_penalty
@pytest.mark.parametrize("diagonal", [(0, 0, 0), (1, 1, 1), (1, 0, 0)])
@pytest.mark.parametrize("dtype", [torch.float32, torch.float64])
def test_finite_at_zero_and_repeated_singular_values(penalty, diagonal, dtype):
    matrix = torch.diag(torch.tensor(diagonal, dtype=dtype)).requires_grad_()
    value = penalty(matrix)
    value.backward()
    assert value.dtype == dtype
    assert value.isfinite()
    assert matrix.grad.isfinite().all()


def test_rounding_does_not_count_as_rank():
    matrix = np.outer([1, 1 / 3, 1 / 7], [0.1, 0.7, 0.3])
    assert spwnn_penalty(matrix, p=0.9, threshold=np.inf) == pytest.approx(np.linalg.norm(matrix) ** -0.9)
    assert effective_rank(matrix) == 1
    assert effective_rank(np.zeros((2, 2))) == 0


@pytest.mark.parametrize("scale", [1e-200, 1e200])
def test_extreme_scales_do_not_overflow(scale):
    assert ratio_penalty(scale * np.eye(4)) == pytest.approx(2)


def test_an_array_gives_a_float_without_loading_torch():
    script = (
        "import sys; from rankproof.numerics import spwnn_penalty;"
        "print(type(spwnn_penalty([[1, 2]], p=0.5, threshold=1)).__name__, 'torch' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).split() == ["float", "False"]


@pytest.mark.parametrize(
    ("matrix", "options", "message"),
    [
        ([[1, np.inf]], {}, r"matrix\[0, 1\] is inf"),
        (torch.tensor([[np.nan]]), {}, r"matrix\[0, 0\] is nan"),
        ([1, 2], {}, r"shape is \(2,\)"),
        ([[1j]], {}, "must be real"),
        ([[1]], {"p": 1}, "p=1 "),
        ([[1]], {"threshold": 0}, "threshold=0 "),
        ([[1]], {"threshold": np.nan}, "threshold=nan "),
        ([[1]], {"pacing": "soft"}, "pacing='soft'"),
    ],
)
def test_bad_arguments_are_named(matrix, options, message):
    with pytest.raises(ValueError, match=message):
        spwnn_penalty(matrix, **{"p": 0.5, "threshold": 1} | options)


@each_pacing
@pytest.mark.parametrize("cost", [0, 0.1, 0.5, 1.2, 3])
def test_weight_minimizes_and_latent_integrates(pacing, cost):
    grid, threshold = np.linspace(0, 1, 1001), 1.3
    best = grid[np.argmin(grid * cost + pacing.regularizer(grid, threshold))]
    assert pacing.weight(cost, threshold) == pytest.approx(best, abs=1e-3)
    assert pacing.latent(cost, threshold) == pytest.approx(
        quad(pacing.weight, 0, cost, (threshold,))[0], 1e-6
    )
