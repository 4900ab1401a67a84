from dataclasses import replace

import numpy as np
import pytest
import torch

from rankproof.numerics.spwnn import _jacobi
from rankproof.numerics.spwnn._lockstep import Entrant, _form, train_together
from rankproof.numerics.spwnn.network import _svd_by_gram
from rankproof.numerics.spwnn.protocols import Schedule
from rankproof.numerics.spwnn.spectrum import Nuclear, Ratio, Reweighted, Schatten, Spwnn
from rankproof.numerics.spwnn.synthetic import make_problem
from rankproof.numerics.spwnn.trainer import DivergenceError, train

PENALTIES = (None, Nuclear(), Reweighted(0.5, 2), Schatten(0.7), Ratio(), Spwnn(0.5, frozen=True))
on_cuda = pytest.mark.skipif(
    not (torch.cuda.is_available() and _jacobi.is_available((8, 8), "cuda")), reason="needs CUDA and CuPy"
)
DEVICES = ["cpu", pytest.param("cuda", marks=on_cuda)]


def entrant(penalty, schedule, seed=0, depth=2, mu=1e-3):
    return Entrant(
        make_problem(2, size=8, observed=0.8, seed=seed).observed, depth, penalty, mu, schedule, seed
    )


@pytest.mark.parametrize("device", DEVICES)
@pytest.mark.parametrize("depth", [1, 2])
def test_each_run_of_a_stack_takes_the_steps_of_train(depth, device):
    schedule = Schedule(1e-4, steps=25, window=10, patience=25, threshold=2.0)
    entrants = [entrant(penalty, schedule, seed, depth) for seed, penalty in enumerate(PENALTIES)]
    for each, together in zip(entrants, train_together(entrants, device), strict=True):
        alone = train(**vars(each))
        np.testing.assert_allclose(together.matrix, alone.matrix, atol=1e-3 * np.abs(alone.matrix).max())
        assert (together.steps, together.status, together.withheld) == (25, "step-limit", alone.withheld)
    assert alone.withheld > 0


@pytest.mark.parametrize("device", DEVICES)
def test_each_run_ends_by_its_own_patience_at_its_lowest_objective(device):
    schedule = Schedule(0.05, steps=600, window=20, patience=100)
    entrants = [entrant(None, schedule, depth=1), entrant(None, replace(schedule, patience=600), depth=1)]
    hasty, patient = train_together(entrants, device)
    alone = train(**vars(entrants[0]))
    assert (hasty.steps, hasty.status) == (alone.steps, "settled")
    assert (patient.steps, patient.status) == (600, "step-limit")
    np.testing.assert_allclose(hasty.matrix, alone.matrix, atol=1e-5)


def test_a_run_that_blows_up_leaves_the_others_alone():
    schedule = Schedule(5.0, steps=10, window=1, patience=10)
    small = entrant(None, schedule, depth=3)
    large = replace(small, observed=1e6 * small.observed)
    blown, whole = train_together([replace(small, observed=1e-3 * small.observed), large], "cpu")
    assert isinstance(blown, DivergenceError)
    np.testing.assert_allclose(whole.matrix, train(**vars(large)).matrix, rtol=1e-3)


@pytest.mark.parametrize(
    "penalty", [Spwnn(0.5), Spwnn(0.5, frozen=True, pacing="linear"), Schatten(0.5, root=False)]
)
def test_a_penalty_of_another_form_is_left_to_train(penalty):
    assert _form(penalty) is None


def graded(shape, seed):
    """A matrix whose singular values run over five decades."""
    rng = np.random.default_rng(seed)
    left, right = (np.linalg.qr(rng.standard_normal((side, min(shape))))[0] for side in shape)
    return torch.tensor(left * np.logspace(0, -5, min(shape)) @ right.T, dtype=torch.float32)


def assert_is_the_svd(matrix, left, values, right):
    """Values to single precision, and the polar factor to that times the condition number."""
    exact_left, exact, exact_right = torch.linalg.svd(matrix.double(), full_matrices=False)
    rounding = max(matrix.shape) * torch.finfo(torch.float32).eps
    assert (values.sort(descending=True).values - exact).abs().max() < rounding
    assert (left * values @ right - matrix).abs().max() < rounding
    assert (left @ right - exact_left @ exact_right).abs().max() < torch.finfo(torch.float32).eps / exact[-1]


@pytest.mark.parametrize("shape", [(20, 30), (30, 20)])
def test_the_gram_matrix_gives_the_svd(shape):
    matrix = graded(shape, 0)
    left, values, right = _svd_by_gram(matrix)
    assert_is_the_svd(matrix, left, values, right)
    assert (values.diff() <= 0).all()


@on_cuda
@pytest.mark.parametrize("size", [2, 10, 100, 104])
def test_the_kernel_gives_the_svd_from_a_cold_and_from_a_warm_start(size):
    stack = torch.stack([graded((size, size), seed) for seed in range(3)])
    svd = _jacobi.WarmSvd(stack.cuda())
    for matrices in (stack, stack + 1e-6 * stack.mT):
        for parts in zip(matrices, *(part.cpu() for part in svd(matrices.cuda())), strict=True):
            assert_is_the_svd(*parts)
